-- Neovim's handlers of hints, tokens and diagnostics each read every line of the buffer, which in a
-- long one takes longer than all their other work. This keeps a copy of the lines, reads again only
-- those that have changed, and answers from it while such a handler runs.
local M = {}

--- By buffer: `lines` as last read, the `count` that there are now, and how many lines at the
--- `head` and the `tail` are the same in both.
local copies = {}

local function follow(buffer)
  local copy = { lines = {}, count = vim.api.nvim_buf_line_count(buffer), head = 0, tail = 0 }
  vim.api.nvim_buf_attach(buffer, false, {
    on_lines = function(_, _, _, first, old_end, new_end)
      copy.count = copy.count + new_end - old_end
      copy.head, copy.tail = math.min(copy.head, first), math.min(copy.tail, copy.count - new_end)
    end,
    on_reload = function()
      copy.head, copy.tail = 0, 0
    end,
    on_detach = function()
      copies[buffer] = nil
    end,
  })
  return copy
end

local function lines_of(buffer, read)
  copies[buffer] = copies[buffer] or follow(buffer)
  local copy, count = copies[buffer], vim.api.nvim_buf_line_count(buffer)
  -- No event tells of the blank line that an emptied buffer keeps.
  if copy.count ~= count then
    copy.head, copy.tail = 0, 0
  end
  local head = copy.head
  local tail = math.max(0, math.min(copy.tail, count - head, #copy.lines - head))
  local lines = table.move(copy.lines, 1, head, 1, {})
  table.move(read(buffer, head, count - tail, true), 1, count - head - tail, head + 1, lines)
  table.move(copy.lines, #copy.lines - tail + 1, #copy.lines, count - tail + 1, lines)
  copy.lines, copy.count, copy.head, copy.tail = lines, count, count, count
  -- The caller may change what it gets.
  return table.move(lines, 1, count, 1, {})
end

--- Calls the handler with the other arguments.
function M.lend(buffer, handler, ...)
  local read = vim.api.nvim_buf_get_lines
  function vim.api.nvim_buf_get_lines(asked, first, last, ...)
    if asked == buffer and first == 0 and last == -1 and vim.api.nvim_buf_is_loaded(buffer) then
      return lines_of(buffer, read)
    end
    return read(asked, first, last, ...)
  end
  local is_done, problem = xpcall(handler, debug.traceback, ...)
  vim.api.nvim_buf_get_lines = read
  assert(is_done, problem)
end

return M
