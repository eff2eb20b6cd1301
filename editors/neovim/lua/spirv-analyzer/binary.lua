-- Edits a .spv file as assembly.
local conversion = require('spirv-analyzer.conversion')

local M = {}

local POLL_MILLISECONDS = 500

--- By buffer: `stamp` and `version` of the binary as it was last read or written, and `timer`.
local states = vim.defaulttable(function()
  return {}
end)

local function fail(message)
  vim.notify(message, vim.log.levels.ERROR)
end

--- Empty if there is no such file.
local function bytes_of(path)
  local file, reason = io.open(path, 'rb')
  if not file then
    assert(not vim.uv.fs_stat(path), reason)
    return ''
  end
  local bytes = file:read('a')
  file:close()
  return bytes or ''
end

--- Differs once the file has changed. Nil if there is no file.
local function stamp(path)
  local stat = vim.uv.fs_stat(path)
  return stat and table.concat({ stat.size, stat.ino, stat.mtime.sec, stat.mtime.nsec }, ' ')
end

local function lines_of(buffer)
  return vim.api.nvim_buf_get_lines(buffer, 0, -1, true)
end

--- Shows the module, and leaves nothing to undo.
local function fill(buffer, bytes, path)
  local options = vim.bo[buffer]
  local undo_levels, modifiable = options.undolevels, options.modifiable
  options.undolevels, options.modifiable = -1, true
  if conversion.holds_text(bytes) then
    vim.api.nvim_buf_call(buffer, function()
      vim.cmd('silent noautocmd keepjumps keepalt 0read ++edit ' .. vim.fn.fnameescape(path))
      vim.api.nvim_buf_set_lines(buffer, vim.fn.line("']"), -1, true, {})
    end)
  else
    local lines = conversion.disassemble(bytes)
    vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
    options.fileformat = 'unix'
    states[buffer].version = conversion.version_of(lines)
  end
  options.undolevels, options.modifiable, options.modified = undo_levels, modifiable, false
end

local function load(buffer, path)
  states[buffer].stamp = stamp(path)
  fill(buffer, bytes_of(path), path)
end

--- Neovim does not look after a file that a plugin has read, so this does the work of 'autoread'.
local function watch(buffer, path)
  local state = states[buffer]
  local function reload()
    if not vim.api.nvim_buf_is_loaded(buffer) or vim.api.nvim_buf_get_name(buffer) ~= path then
      return
    end
    local options, now = vim.bo[buffer], stamp(path)
    local autoread = options.autoread == nil and vim.go.autoread or options.autoread
    if autoread and not options.modified and now and now ~= state.stamp then
      load(buffer, path)
    end
  end
  if state.timer then
    state.timer:close()
  end
  state.timer = vim.uv.new_timer()
  state.timer:start(POLL_MILLISECONDS, POLL_MILLISECONDS, vim.schedule_wrap(reload))
  vim.api.nvim_create_autocmd('BufUnload', {
    group = vim.api.nvim_create_augroup('spirv-analyzer.binary.' .. buffer, {}),
    buffer = buffer,
    once = true,
    callback = function()
      state.timer:close()
      states[buffer] = nil
    end,
  })
end

--- Such a name is another plugin's to read and write: a member of an archive, a remote file.
local function is_foreign(path)
  return path:find('^%a[%w+.-]+://') or path:find('^tarfile::')
end

--- Keeps the other plugin from taking the bytes for text.
function M.prepare(buffer)
  if is_foreign(vim.api.nvim_buf_get_name(buffer)) then
    vim.bo[buffer].binary = true
  end
end

--- The other plugin would save the assembly in place of the binary, so it can only be copied.
local function show_foreign(buffer)
  local bytes = vim.api.nvim_buf_is_loaded(buffer) and table.concat(lines_of(buffer), '\n') or ''
  if bytes == '' then
    return
  end
  local options = vim.bo[buffer]
  if conversion.holds_text(bytes) then
    options.filetype = 'spvasm'
  elseif not options.binary then
    -- A buffer from the command line is older than the plugin, and was not prepared.
    options.binary = true
    vim.api.nvim_buf_call(buffer, vim.cmd.edit)
  else
    -- Only the length of whole words tells whether the last byte was a line end.
    fill(buffer, #bytes % 4 == 3 and bytes .. '\n' or bytes)
    options.modifiable, options.buftype = false, ''
    options.filetype = 'spvasm'
    -- Last, since the server attaches only to the buffers of files.
    vim.schedule(function()
      options.buftype = 'nowrite'
    end)
  end
end

function M.read(buffer, path)
  if is_foreign(path) then
    return vim.schedule(function()
      show_foreign(buffer)
    end)
  end
  load(buffer, path)
  watch(buffer, path)
  if stamp(path) and vim.fn.filewritable(path) == 0 then
    vim.bo[buffer].readonly = true
  end
  vim.bo[buffer].filetype = 'spvasm'
end

--- That of the binary which the text came from, or else the one that it was checked against.
local function implied_version(buffer)
  local client = vim.lsp.get_clients({ name = 'spirv_analyzer', bufnr = buffer })[1]
  if states[buffer].version or not client then
    return states[buffer].version
  end
  local document = { textDocument = { uri = vim.uri_from_bufnr(buffer) } }
  local answer = client:request_sync('spirv/target', document, 10000, buffer)
  return answer and answer.result and answer.result.version
end

--- Returns whether the file was written, and a message that may be empty.
local function save(buffer, path, is_own)
  if conversion.holds_text(bytes_of(path)) then
    local command = 'silent noautocmd keepalt write! ' .. vim.fn.fnameescape(path)
    local is_written, reason = pcall(vim.cmd, command)
    return is_written, is_written and '' or reason
  end
  local lines = lines_of(buffer)
  local stated = conversion.version_of(lines)
  local version = stated or implied_version(buffer)
  local is_written, message = conversion.assemble(lines, path, version)
  if is_written and is_own then
    states[buffer].version = version
    if version and not stated then
      vim.api.nvim_buf_set_lines(buffer, 0, 0, true, { '; Version: ' .. version })
    end
  end
  return is_written, message
end

function M.write(buffer, path)
  if is_foreign(path) then
    return
  end
  local is_own = path == vim.api.nvim_buf_get_name(buffer)
  local now = stamp(path)
  if is_own and now and now ~= states[buffer].stamp and vim.v.cmdbang == 0 then
    return fail('Not saved: the file has changed since it was read (add ! to override)')
  end
  vim.api.nvim_exec_autocmds('BufWritePre', { buffer = buffer, modeline = false })
  local is_written, message = save(buffer, path, is_own)
  if not is_written then
    return fail('Not saved: ' .. message)
  end
  if is_own then
    states[buffer].stamp = stamp(path)
    vim.bo[buffer].modified = false
    watch(buffer, path)
  end
  if message ~= '' then
    vim.notify(message, vim.log.levels.WARN)
  else
    vim.notify(('"%s" %dB written'):format(vim.fn.fnamemodify(path, ':~:.'), vim.fn.getfsize(path)))
  end
  vim.api.nvim_exec_autocmds('BufWritePost', { buffer = buffer, modeline = false })
end

--- Neovim would put the lines into the binary as text.
function M.refuse_part()
  fail('Not saved: a .spv file can only be written whole')
end

return M
