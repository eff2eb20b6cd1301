-- Finds and runs the spirv-analyzer program.
local M = {}

local NAME = 'spirv-analyzer'

--- The program on PATH, or else the one that came with this plugin: built in its checkout, or
--- installed under the same prefix.
function M.default()
  if vim.fn.executable(NAME) == 1 then
    return NAME
  end
  local folder = vim.fs.dirname(vim.uv.fs_realpath(debug.getinfo(1, 'S').source:sub(2)))
  local checkout = folder:match('^(.*)/editors/neovim/lua/[^/]*$')
  local prefix = folder:match('^(.*)/share/nvim/site/')
  local own = checkout and checkout .. '/build/' .. NAME or prefix and prefix .. '/bin/' .. NAME
  return own and vim.fn.executable(own) == 1 and own or NAME
end

--- The program that the user's configuration names.
function M.path()
  local command = vim.lsp.config.spirv_analyzer.cmd
  return type(command) == 'table' and command[1] or M.default()
end

--- Why the program cannot start, or nil.
function M.problem()
  if vim.fn.executable(M.path()) == 0 then
    return ('Cannot find the program %s. See :help spirv-analyzer-program'):format(M.path())
  end
end

--- Returns the standard output, or nil if the program failed; then what it had to say; and after a
--- failure what it had printed.
function M.run(arguments, input)
  local problem = M.problem()
  if problem then
    return nil, problem
  end
  local done = vim.system({ M.path(), unpack(arguments) }, { stdin = input }):wait()
  local message = vim.trim(done.stderr)
  if done.code == 0 and done.signal == 0 then
    return done.stdout, message
  end
  return nil, message ~= '' and message or NAME .. ' ended without an answer', done.stdout
end

return M
