-- The debugger, for nvim-dap.
local M = {}

local TYPE = 'spirv'

--- Breakpoints are on the lines of the buffer, which may be unsaved or a binary's, so the adapter
--- gets its text. The cursor's line chooses among entry points, and among a host file's modules.
local function add_text(configuration, on_done)
  local path = configuration.program and vim.fn.fnamemodify(configuration.program, ':p')
  local added = { program = path }
  for _, buffer in ipairs(vim.fn.getbufinfo({ bufloaded = 1 })) do
    if buffer.name == path then
      added.text = table.concat(vim.fn.getbufline(buffer.bufnr, 1, '$'), '\n'):gsub('\r', ' ')
      added.line = configuration.line or vim.fn.line('.', buffer.windows[1] or 0)
    end
  end
  on_done(vim.tbl_extend('force', configuration, added))
end

--- Returns nvim-dap, or nil if it is not installed. What the user has set up stays.
function M.register()
  local is_installed, dap = pcall(require, 'dap')
  if not is_installed then
    return nil
  end
  dap.adapters[TYPE] = dap.adapters[TYPE]
    or {
      type = 'executable',
      command = require('spirv-analyzer.program').path(),
      args = { 'debug' },
      enrich_config = add_text,
    }
  dap.configurations.spvasm = dap.configurations.spvasm
    or { { type = TYPE, request = 'launch', name = 'Debug this module', program = '${file}' } }
  return dap
end

--- Starts at the entry point of a lens.
function M.start(target)
  M.register().run({
    type = TYPE,
    request = 'launch',
    name = 'Debug this module',
    program = vim.uri_to_fname(target.textDocument.uri),
    line = target.position.line + 1,
    invocation = target.invocation,
    stopOnEntry = true,
  })
end

return M
