-- Between the bytes of a module and its lines, through the program.
local program = require('spirv-analyzer.program')

local M = {}

--- Some tools give assembly the extension .spv too. Such a file stays text, and keeps its comments.
function M.holds_text(bytes)
  return bytes ~= '' and not bytes:sub(1, 20):find('[%z\1-\8]')
end

--- The program calls its input "<stdin>".
local function about_input(message)
  message = message:gsub('spirv%-analyzer: ', ''):gsub('<stdin>:(%d+)', 'line %1')
  return (message:gsub('<stdin>: ', ''))
end

local function split(text)
  return vim.split(text:gsub('\n$', ''), '\n', { plain = true })
end

--- A module that cannot be read gives the reason, and what comes before the fault, all as
--- comments: those do not assemble, so no save can cut the module short.
function M.disassemble(bytes)
  if bytes == '' then
    return {}
  end
  local text, message, readable = program.run({ 'disassemble', '-' }, bytes)
  if text then
    return split(text)
  end
  text = ('This module cannot be read: %s\n\n%s'):format(about_input(message), readable or '')
  return vim.tbl_map(function(line)
    return vim.trim('; ' .. line)
  end, split(vim.trim(text)))
end

--- From a "; Version: 1.3" above the first instruction.
function M.version_of(lines)
  for _, line in ipairs(lines) do
    local version = line:match('^%s*;%s*Version:%s*(%d+%.%d+)')
    if version or line:find('^%s*[^;%s]') then
      return version
    end
  end
end

--- Replaces the file whole or not at all. Returns whether it did, and a message that may be empty.
function M.assemble(lines, path, version)
  local arguments = { 'assemble', '-', '-o', path }
  vim.list_extend(arguments, version and { '--target-env', 'spv' .. version } or {})
  local output, message = program.run(arguments, table.concat(lines, '\n') .. '\n')
  return output ~= nil, about_input(message)
end

return M
