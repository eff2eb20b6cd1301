/* relay PROGRAM [ARGUMENT]...: runs a program with its input and output on pipes of Windows, as an
 * editor does, and copies between those and its own. What Wine makes of a Unix pipe is only a file.
 */
#include <string.h>

#ifdef _WIN32
#include <windows.h>

enum { FAILED_TO_START = 100, PIPE_SIZE = 64 << 10 };

typedef struct Route {
    HANDLE from, to;
} Route;

static DWORD WINAPI copy(void *data) {
    const Route *route = data;
    char bytes[PIPE_SIZE];
    for (DWORD count; ReadFile(route->from, bytes, sizeof bytes, &count, NULL) && count;)
        if (!WriteFile(route->to, bytes, count, &count, NULL))
            break;
    CloseHandle(route->from);
    CloseHandle(route->to);
    return 0;
}

static wchar_t *after_first_word(wchar_t *line) {
    line = *line == '"' ? wcschr(line + 1, '"') + 1 : line + wcscspn(line, L" ");
    return line + wcsspn(line, L" ");
}

int main(void) {
    Route input = {.from = GetStdHandle(STD_INPUT_HANDLE)};
    Route output = {.to = GetStdHandle(STD_OUTPUT_HANDLE)};
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child;
    SetHandleInformation(input.from, HANDLE_FLAG_INHERIT, 0);
    SetHandleInformation(output.to, HANDLE_FLAG_INHERIT, 0);
    if (!CreatePipe(&start.hStdInput, &input.to, NULL, PIPE_SIZE) ||
        !CreatePipe(&output.from, &start.hStdOutput, NULL, PIPE_SIZE) ||
        !SetHandleInformation(start.hStdInput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) ||
        !SetHandleInformation(start.hStdOutput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) ||
        !CreateProcessW(NULL, after_first_word(GetCommandLineW()), NULL, NULL, TRUE,
                        DETACHED_PROCESS, NULL, NULL, &start, &child))
        return FAILED_TO_START;
    CloseHandle(start.hStdInput);
    CloseHandle(start.hStdOutput);
    CreateThread(NULL, 0, copy, &input, 0, NULL);
    copy(&output);
    DWORD status = FAILED_TO_START;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    ExitProcess(status);
}
#endif
