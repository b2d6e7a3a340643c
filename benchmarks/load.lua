-- Sends the requests of a folder in turn, checks each reply, and when the time is up waits for
-- those still in flight: a slow server gets credit for all its work, and leaves none behind.
local ffi = require("ffi")
ffi.cdef([[
  typedef struct { long seconds; long micros; } moment;
  int gettimeofday(moment *, void *);
]])

local moment = ffi.new("moment")
local function now()
  ffi.C.gettimeofday(moment, nil)
  return tonumber(moment.seconds) + tonumber(moment.micros) / 1e6
end

local function items(path)
  local found = {}
  for item in assert(io.open(path)):read("*a"):gmatch("%Z+") do found[#found + 1] = item end
  return found
end

local requests, marks, expected = {}, {}, {}
local seconds, started, finished, key_prefix
local made, sent, received, wrong = 0, 0, 0, 0

function init(args)
  requests, marks = items(args[1] .. "/requests"), items(args[1] .. "/marks")
  for _, reply in ipairs(items(args[1] .. "/replies")) do expected[reply] = true end
  seconds, key_prefix = tonumber(args[2]), args[3]
end

function request()
  made = made + 1
  local key = string.format("%s%08x", key_prefix, made)
  return (requests[made % #requests + 1]:gsub("@FRESH_KEY_HERE@", key))
end

local function marked(body)
  for _, mark in ipairs(marks) do
    if body:find(mark, 1, true) then return true end
  end
end

function response(status, _, body)
  received = received + 1
  if status ~= 200 or not (expected[body] or marked(body)) then
    wrong = wrong + 1
    if wrong == 1 then io.stderr:write(status, " ", body:sub(1, 1000), "\n") end
  end
end

function delay()
  started = started or now()
  if now() < started + seconds then
    sent = sent + 1
    return 0
  end
  if received == sent and not finished then
    finished = true
    print(string.format("@ %d %d %f", received, wrong, now() - started))
    io.flush()
  end
  return 3600 * 1000
end

function done(_, latency)
  print(string.format("@ %f", latency:percentile(99) / 1000))
end
