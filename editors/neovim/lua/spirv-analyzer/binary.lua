-- Edits a .spv file as assembly. The program replaces a file whole or not at all.
local program = require('spirv-analyzer.program')

local M = {}

local function fail(message)
  vim.notify(message, vim.log.levels.ERROR)
end

--- Some tools give assembly this extension too. Such a file stays text, and keeps its comments.
local function holds_text(path)
  local file = io.open(path, 'rb')
  if not file then
    return false
  end
  local start = file:read(20)
  file:close()
  return start ~= nil and not start:find('[%z\1-\8]')
end

--- Differs once the file has changed. Empty if there is no file.
local function stamp(path)
  local stat = vim.uv.fs_stat(path)
  return stat and table.concat({ stat.size, stat.mtime.sec, stat.mtime.nsec }, ' ') or ''
end

--- The file's lines, or nil and the reason.
local function lines_of(path)
  if vim.fn.getfsize(path) <= 0 then
    return {}
  elseif holds_text(path) then
    return vim.iter(io.lines(path)):totable()
  end
  local text, message = program.run({ 'disassemble', path })
  return text and vim.split(text:gsub('\n$', ''), '\n', { plain = true }), message
end

function M.read(buffer, path)
  local options = vim.bo[buffer]
  vim.b[buffer].spirv_analyzer_stamp = stamp(path)
  local lines, message = lines_of(path)
  local undo_levels = options.undolevels
  options.modifiable = true
  options.undolevels = -1
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines or {})
  options.undolevels = undo_levels
  options.fileformat = 'unix'
  options.modified = false
  options.modifiable = lines ~= nil
  if lines then
    options.filetype = 'spvasm'
  else
    -- An error raised here would abort the command that opens the file.
    vim.schedule(function()
      fail(message)
    end)
  end
end

--- Returns whether the file was written, and a message that may be empty.
local function save(buffer, path)
  if holds_text(path) then
    return vim.fn.writefile(vim.fn.getbufline(buffer, 1, '$'), path) == 0, ''
  end
  local text = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), '\n') .. '\n'
  local output, message = program.run({ 'assemble', '-', '-o', path }, text)
  return output ~= nil, message
end

function M.write(buffer, path)
  local is_own = path == vim.api.nvim_buf_get_name(buffer)
  local known, now = vim.b[buffer].spirv_analyzer_stamp, stamp(path)
  if is_own and known and now ~= '' and now ~= known and vim.v.cmdbang == 0 then
    return fail('Not saved: the file has changed since it was read (add ! to override)')
  end
  vim.api.nvim_exec_autocmds('BufWritePre', { buffer = buffer, modeline = false })
  local is_written, message = save(buffer, path)
  if not is_written then
    return fail('Not saved: ' .. message)
  end
  if is_own then
    vim.b[buffer].spirv_analyzer_stamp = stamp(path)
    vim.bo[buffer].modified = false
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
