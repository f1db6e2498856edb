defmodule Shop.Cart do
  @moduledoc """
  Holds what a customer wants.
  """

  use GenServer
  alias Shop.Item

  @max_items 50
  @type t :: %__MODULE__{items: [Item.t()]}
  defstruct items: []

  @doc """
  Adds up the prices.
  """
  @spec total(t(), float()) :: float()
  def total(%{items: []}, _tax_rate), do: 0.0

  def total(cart, tax_rate) when tax_rate >= 0 do
    Enum.sum(Enum.map(cart.items, & &1.price)) * tax_rate
  end

  @impl true
  def init(items) do
    {:ok, %__MODULE__{items: items}}
  end

  # Whether nothing more fits.
  defp full?(cart) do
    length(cart.items) >= @max_items
  end

  defmacro traced(call) do
    quote do: IO.inspect(unquote(call))
  end

  def limit, do: @max_items
end

defprotocol Shop.Priced do
  def price(item)
end

defmodule Shop.CartTest do
  test "starts empty" do
    assert Shop.Cart.total(%Shop.Cart{}, 1.0) == 0.0
  end
end
