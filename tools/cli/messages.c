/* Messages to standard error, and the check that standard output took the results. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

static void report(const char *prefix, const char *format, va_list arguments) {
    fputs(prefix, stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

int cli_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report("tuff: ", format, arguments);
    va_end(arguments);
    return CLI_FAILURE;
}

int cli_fail_context(const tuff_context *context, const char *subject) {
    return cli_fail("%s%s%s", subject ? subject : "", subject ? ": " : "",
                    tuff_context_error(context));
}

int cli_misuse(const char *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report("tuff: ", format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try '%s --help'.\n", command);
    return CLI_MISUSE;
}

void cli_warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report("tuff: warning: ", format, arguments);
    va_end(arguments);
}

void cli_show_progress(const char *format, ...) {
    if (!isatty(STDERR_FILENO)) {
        return;
    }
    fputs("\r\033[K", stderr);
    if (format) {
        va_list arguments;
        va_start(arguments, format);
        vfprintf(stderr, format, arguments);
        va_end(arguments);
    }
}

bool cli_flush(void) {
    /* After an earlier failure there may be nothing left to flush, and errno still has the cause.
     */
    if (fflush(stdout) == 0 && !ferror(stdout)) {
        return true;
    }
    cli_fail("cannot write to standard output: %s", strerror(errno));
    clearerr(stdout);
    return false;
}
