# frozen_string_literal: true

require "json"
require_relative "item"

module Shop
  TAX_RATE = 0.2

  # Holds what a customer wants.
  class Cart < Basket
    # Who pays.
    attr_reader :owner

    # Starts empty.
    def initialize(owner)
      @owner = owner
    end

    def self.restore(json,
                     strict: true)
      new(JSON.parse(json, strict: strict))
    end

    def empty? = items.empty?

    def audit
      log(items)
    end
    private :audit

    class << self
      def limit
        50
      end
    end

    protected def compare(other)
      total <=> other.total
    end

    private

    def items
      @items ||= []
    end
  end
end

class Shop::Receipt; end

def main
  puts Shop::Cart.new("ann").empty?
end

RSpec.describe Shop::Cart do
  it "starts empty" do
    expect(subject).to be_empty
  end
end
