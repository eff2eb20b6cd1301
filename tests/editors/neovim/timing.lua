-- Not a test: the keys and clocks of tests/bench/editors.py.
local editor = require('editor')

local KEYS, NEW_LINES = 6, 3
-- Long enough for all that an edit sets off, the validator's verdict included.
local PAUSE = 700

-- In the editor. A timer that should fire every millisecond shows how long no key would have been
-- read, and the end of each redraw looks for the awaited hint on the cursor's row.
local CLOCKS = [[
  _G.clocks = { stall = 0 }
  local last = vim.uv.hrtime()
  vim.uv.new_timer():start(1, 1, function()
    local now = vim.uv.hrtime()
    clocks.stall, last = math.max(clocks.stall, now - last), now
  end)
  vim.api.nvim_set_decoration_provider(vim.api.nvim_create_namespace('clocks'), {
    on_end = function()
      if not clocks.awaited or clocks.seen then
        return
      end
      local now, cells = vim.uv.hrtime(), {}
      local row = vim.fn.screenpos(0, vim.fn.line('.'), 1).row
      for column = 1, vim.o.columns do
        cells[column] = vim.fn.screenstring(row, column)
      end
      clocks.seen = table.concat(cells):find(clocks.awaited) and now or nil
    end,
  })
]]

--- Returns the milliseconds until the hint starts with `digit`, and those of the longest stall.
local function time(keys, digit)
  editor.lua(('clocks = { stall = 0, awaited = %q }'):format('= ' .. digit .. ('%d'):rep(5)))
  local start = vim.uv.hrtime()
  editor.press(keys)
  vim.wait(PAUSE)
  editor.see('return "seen " .. tostring(clocks.seen ~= nil)', 'seen true')
  local clocks = editor.lua('return clocks')
  return (clocks.seen - start) / 1e6, clocks.stall / 1e6
end

local function measure(case)
  local times = { hints = {}, keyStalls = {}, lineStalls = {} }
  editor.restart()
  editor.lua(CLOCKS)
  times.opening = time((':edit +%d %s<CR>A'):format(case.line, case.file), 7)
  vim.wait(2 * PAUSE)
  times.openingStall = editor.lua('return clocks.stall') / 1e6
  for key = 1, KEYS do
    local adds = key % 2 == 1
    times.hints[key], times.keyStalls[key] = time(adds and 's' or '<BS>', adds and 9 or 7)
  end
  -- Outside insert mode, diagnostics are drawn as soon as they come.
  editor.finish('<Esc>')
  for line = 1, NEW_LINES do
    times.lineStalls[line] = select(2, time('O<Esc>j', 7))
  end
  times.megabytes = editor.lua('return vim.uv.getrusage().maxrss') * 1024 / 1e6
  return times
end

return {
  all = function()
    local cases = vim.json.decode(vim.fn.readblob('cases.json'))
    vim.fn.writefile({ vim.json.encode(vim.tbl_map(measure, cases)) }, 'times.json')
  end,
}
