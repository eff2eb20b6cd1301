-- A module as pseudo-code, in a window beside it. It follows edits, and the cursor in either window
-- marks the lines of the other.
local ask = require('spirv-analyzer.ask')

local M = {}

local PAUSE_MILLISECONDS = 150
local MARKS = vim.api.nvim_create_namespace('spirv-analyzer.pseudo')

--- By source buffer. `runs` has three numbers for each run of the source's lines: its first,
--- its last and the line of pseudo-code that shows it, all from 0.
local views = {}

local function mark(buffer, spans)
  vim.api.nvim_buf_clear_namespace(buffer, MARKS, 0, -1)
  local count = vim.api.nvim_buf_line_count(buffer)
  if not spans[1] or spans[#spans][2] >= count then
    return
  end
  for _, span in ipairs(spans) do
    local options = { end_row = span[2], line_hl_group = 'SpirvPseudoLine' }
    vim.api.nvim_buf_set_extmark(buffer, MARKS, span[1], 0, options)
  end
  -- The last is the statement itself, and those above it are its operands.
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    vim.api.nvim_win_set_cursor(window, { spans[#spans][2] + 1, 0 })
  end
end

local function follow_cursor(view)
  local buffer, line, runs = vim.api.nvim_get_current_buf(), vim.fn.line('.') - 1, view.runs
  local is_source, spans = buffer == view.source, {}
  if not is_source and buffer ~= view.buffer then
    return
  end
  for i = 1, #runs, 3 do
    if is_source and runs[i] <= line and line <= runs[i + 1] then
      spans = { { runs[i + 2], runs[i + 2] } }
    elseif not is_source and runs[i + 2] == line then
      spans[#spans + 1] = { runs[i], runs[i + 1] }
    end
  end
  vim.api.nvim_buf_clear_namespace(buffer, MARKS, 0, -1)
  mark(is_source and view.buffer or view.source, spans)
end

--- Replaces only the lines that differ, so that the window keeps its place.
local function set_text(view, text)
  local old, new = view.lines, vim.split(text:gsub('\n$', ''), '\n', { plain = true })
  local first, old_end, new_end = 0, #old, #new
  while first < math.min(old_end, new_end) and old[first + 1] == new[first + 1] do
    first = first + 1
  end
  while math.min(old_end, new_end) > first and old[old_end] == new[new_end] do
    old_end, new_end = old_end - 1, new_end - 1
  end
  local changed = vim.list_slice(new, first + 1, new_end)
  vim.bo[view.buffer].modifiable = true
  vim.api.nvim_buf_set_lines(view.buffer, first, old_end, true, changed)
  vim.bo[view.buffer].modifiable = false
  view.lines = new
end

--- Of a file with several modules it shows the one at the cursor, and else the last one shown.
local function refresh(view)
  local tick = vim.b[view.source].changedtick
  ask(view.source, 'spirv/pseudo', {}, function(result)
    if result and views[view.source] == view and vim.b[view.source].changedtick == tick then
      set_text(view, result.text)
      view.runs = result.runs
      follow_cursor(view)
    end
  end)
end

local function watch(view)
  local group = vim.api.nvim_create_augroup('spirv-analyzer.pseudo.' .. view.source, {})
  local timer = vim.uv.new_timer()
  local function on(events, buffer, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end
  on({ 'TextChanged', 'TextChangedI', 'LspAttach', 'BufWinEnter' }, view.source, function()
    view.runs = {}
    timer:start(PAUSE_MILLISECONDS, 0, vim.schedule_wrap(function()
      return views[view.source] == view and refresh(view)
    end))
  end)
  for _, buffer in ipairs({ view.source, view.buffer }) do
    on({ 'CursorMoved', 'CursorMovedI', 'BufEnter' }, buffer, function()
      follow_cursor(view)
    end)
    on('BufWipeout', buffer, function()
      views[view.source] = nil
      timer:close()
      vim.api.nvim_buf_clear_namespace(view.source, MARKS, 0, -1)
      vim.api.nvim_del_augroup_by_id(group)
    end)
  end
end

--- Opens the view of the current buffer, or brings it up to date.
function M.open()
  local source = vim.api.nvim_get_current_buf()
  local client = vim.lsp.get_clients({ bufnr = source, name = 'spirv_analyzer' })[1]
  if not client and vim.bo.filetype ~= 'spvasm' then
    return vim.notify('spirv-analyzer: there is no SPIR-V here', vim.log.levels.WARN)
  end
  vim.api.nvim_set_hl(0, 'SpirvPseudoLine', { link = 'Visual', default = true })
  if not views[source] then
    local buffer = vim.api.nvim_create_buf(false, true)
    views[source] = { source = source, buffer = buffer, lines = { '' }, runs = {} }
    local name = ('spirv-pseudo://%d/%s.pseudo'):format(buffer, vim.fn.expand('%:t'))
    vim.api.nvim_buf_set_name(buffer, name)
    local options = vim.bo[buffer]
    options.bufhidden, options.modifiable, options.undolevels = 'wipe', false, -1
    options.syntax = 'glsl'
    vim.wo[vim.api.nvim_open_win(buffer, false, { split = 'right' })].wrap = false
    watch(views[source])
  end
  refresh(views[source])
end

return M
