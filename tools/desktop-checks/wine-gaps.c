// Two things that Rust's programs need of Windows, and that Wine 8.0 lacks. `wine` builds this as bcryptprimitives.dll,
// which each of them loads.
#include <windows.h>

#include <dbghelp.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL ProcessPrng(BYTE *bytes, SIZE_T len) { return RtlGenRandom(bytes, len); }

// Windows refuses a long command line, and cargo then passes a file of arguments. Wine cuts the line short.
static BOOL create_process(LPCWSTR program, LPWSTR line, void *process_security, void *thread_security, BOOL inherits,
                           DWORD flags, void *environment, LPCWSTR folder, void *startup, void *created) {
    if (line && lstrlenW(line) >= 32767) {
        SetLastError(ERROR_FILENAME_EXCED_RANGE);
        return FALSE;
    }
    return CreateProcessW(program, line, process_security, thread_security, inherits, flags, environment, folder, startup,
                          created);
}

// Puts `create_process` in the program's table of imported functions.
BOOL DllMain(HINSTANCE library, DWORD reason, void *reserved) {
    ULONG size;
    DWORD protection;
    void **imports = ImageDirectoryEntryToData(GetModuleHandleW(NULL), TRUE, IMAGE_DIRECTORY_ENTRY_IAT, &size);
    if (reason != DLL_PROCESS_ATTACH || !imports) return TRUE;
    VirtualProtect(imports, size, PAGE_READWRITE, &protection);
    for (ULONG i = 0; i < size / sizeof *imports; i++) {
        if (imports[i] == CreateProcessW) imports[i] = create_process;
    }
    return TRUE;
}
