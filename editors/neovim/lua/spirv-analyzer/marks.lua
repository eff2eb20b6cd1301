-- Commands that pick lines out of a module: a slice, the debug instructions, or one instruction.
local ask = require('spirv-analyzer.ask')

local M = {}

local SLICE = vim.api.nvim_create_namespace('spirv-analyzer.slice')
local HIDDEN = vim.api.nvim_create_namespace('spirv-analyzer.debug')

--- Calls `on_result` only if the buffer is still as it was.
local function ask_here(method, parameters, on_result)
  local buffer, tick = vim.api.nvim_get_current_buf(), vim.b.changedtick
  ask(buffer, method, parameters, function(result, reason)
    if not result then
      vim.notify('spirv-analyzer: ' .. reason, vim.log.levels.WARN)
    elseif vim.b[buffer].changedtick == tick then
      on_result(result, buffer)
    end
  end)
end

--- Marks what feeds the value at the cursor, or what it feeds, until the next edit.
function M.slice(direction)
  vim.api.nvim_buf_clear_namespace(0, SLICE, 0, -1)
  if direction == 'off' then
    return
  end
  vim.api.nvim_set_hl(0, 'SpirvSlice', { link = 'DiffChange', default = true })
  local parameters = { direction = direction == '' and 'backward' or direction }
  ask_here('spirv/slice', parameters, function(ranges, buffer)
    for _, range in ipairs(ranges) do
      local options = { end_row = range['end'].line, line_hl_group = 'SpirvSlice' }
      vim.api.nvim_buf_set_extmark(buffer, SLICE, range.start.line, 0, options)
    end
    vim.notify(('%d instructions in the slice'):format(#ranges))
    vim.api.nvim_create_autocmd({ 'TextChanged', 'TextChangedI' }, {
      buffer = buffer,
      once = true,
      callback = function()
        vim.api.nvim_buf_clear_namespace(buffer, SLICE, 0, -1)
      end,
    })
  end)
end

--- Hides the runs of debug instructions, or shows them again. A fold would leave a line for each.
function M.toggle_debug()
  if vim.api.nvim_buf_get_extmarks(0, HIDDEN, 0, -1, { limit = 1 })[1] then
    return vim.api.nvim_buf_clear_namespace(0, HIDDEN, 0, -1)
  end
  vim.opt_local.conceallevel = 2
  ask_here('spirv/debugRuns', {}, function(ranges, buffer)
    local hidden = { conceal_lines = '', invalidate = true }
    -- A line at a time, so that one which is inserted or deleted leaves the others as they were.
    for _, range in ipairs(ranges) do
      for line = range.start.line, range['end'].line do
        vim.api.nvim_buf_set_extmark(buffer, HIDDEN, line, 0, hidden)
      end
    end
  end)
end

function M.go_to_instruction(at)
  ask_here('spirv/instruction', { at = at }, function(range, buffer)
    if vim.api.nvim_get_current_buf() == buffer then
      vim.cmd(('normal! %dGzv'):format(range.start.line + 1))
    end
  end)
end

return M
