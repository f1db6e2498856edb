-- A queue with a limit.

local json = require("json")
local log = require "log"

local LIMIT = 50

local Queue = {}
Queue.__index = Queue

--- Makes an empty queue.
-- @param name shown in the log
function Queue.new(name)
  return setmetatable({ name = name, items = {} }, Queue)
end

function Queue:push(item,
                    priority)
  table.insert(self.items, { item, priority })
end

local function is_full(queue)
  return #queue.items >= LIMIT
end

Queue.encode = function(queue)
  return json.encode(queue.items)
end

local handlers = {
  overflow = function(queue)
    log.warn(queue.name)
  end,
}

return Queue
