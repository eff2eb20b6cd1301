-- Live runs. The server runs, and gives the values as hints; this passes on what a person asks for
-- and what they type into an inputs file, and dims the lines that did not run.
local ask = require('spirv-analyzer.ask')

local M = {}

local SKIPPED = vim.api.nvim_create_namespace('spirv-analyzer.skipped')

local function clients()
  return vim.lsp.get_clients({ name = 'spirv_analyzer' })
end

--- `target` is a lens's argument, or else what to add to the cursor's place.
local function request(method, target, on_result)
  local uri = target.textDocument and target.textDocument.uri
  local buffer = uri and vim.uri_to_bufnr(uri) or vim.api.nvim_get_current_buf()
  ask(buffer, method, target, function(result, reason, is_refused)
    if is_refused or (on_result and not result) then
      vim.notify('spirv-analyzer: ' .. reason, vim.log.levels.WARN)
    elseif on_result then
      on_result(result)
    end
  end)
end

--- The buffers of inputs files, with their URIs.
local followed = {}

--- Gives the server the text of an inputs file that is not saved, or takes it back.
local function tell_inputs(buffer, uri)
  local parameters = { uri = uri }
  if vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].modified then
    parameters.text = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
  end
  for _, client in ipairs(clients()) do
    client:notify('spirv/didChangeInputs', parameters)
  end
end

function M.follow_inputs(buffer)
  if followed[buffer] then
    return
  end
  local uri = vim.uri_from_bufnr(buffer)
  local function tell()
    vim.schedule(function()
      tell_inputs(buffer, uri)
    end)
  end
  followed[buffer] = uri
  local on_write = vim.api.nvim_create_autocmd('BufWritePost', { buffer = buffer, callback = tell })
  vim.api.nvim_buf_attach(buffer, false, {
    on_lines = tell,
    on_reload = tell,
    on_detach = function()
      followed[buffer] = nil
      pcall(vim.api.nvim_del_autocmd, on_write)
      tell()
    end,
  })
end

function M.run(target)
  -- The server may have started since they changed.
  for buffer, uri in pairs(followed) do
    tell_inputs(buffer, uri)
  end
  request('spirv/run', target)
end

function M.stopRun(target)
  request('spirv/stopRun', target)
end

function M.chooseInvocation(target)
  vim.ui.input({ prompt = 'Invocation: ' }, function(typed)
    if typed then
      M.run(vim.tbl_extend('force', target, { invocation = tonumber(typed) or typed }))
    end
  end)
end

--- A new file starts as the template, and is not written until the person says so.
function M.editInputs(target)
  request('spirv/runInputs', target, function(inputs)
    local is_new = not vim.uv.fs_stat(inputs.path) and vim.fn.bufloaded(inputs.path) == 0
    vim.cmd('vsplit ' .. vim.fn.fnameescape(inputs.path))
    if is_new then
      vim.api.nvim_buf_set_lines(0, 0, -1, false, vim.split(vim.trim(inputs.template), '\n'))
    end
  end)
end

function M.debug(target)
  require('spirv-analyzer.debugging').start(target)
end

--- The handlers of the lenses' commands.
M.commands = {}
for _, name in ipairs({ 'run', 'stopRun', 'chooseInvocation', 'editInputs', 'debug' }) do
  M.commands['spirv-analyzer.' .. name] = function(command)
    M[name](command.arguments[1])
  end
end

--- A handler for spirv/runChanged.
function M.show(_, run, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  local buffer = vim.iter(pairs(client and client.attached_buffers or {})):find(function(attached)
    return vim.uri_from_bufnr(attached) == run.uri
  end)
  if not buffer or (run.state ~= 'off' and run.version ~= vim.lsp.util.buf_versions[buffer]) then
    return
  end
  vim.api.nvim_buf_clear_namespace(buffer, SKIPPED, 0, -1)
  vim.api.nvim_set_hl(0, 'SpirvSkipped', { link = 'Comment', default = true })
  for _, range in ipairs(run.skipped) do
    vim.api.nvim_buf_set_extmark(buffer, SKIPPED, range.start.line, 0, {
      end_row = range['end'].line + 1,
      hl_group = 'SpirvSkipped',
      strict = false,
    })
  end
  -- Neovim 0.11 does not heed the server's request for this.
  if not vim.lsp.codelens.enable then
    vim.lsp.codelens.refresh({ bufnr = buffer })
  end
end

return M
