/* What the subcommands of `tuff` share: options, messages, the context and world loading.
 *
 * A subcommand prints its results with stdio and returns its exit status. main() then checks that
 * standard output took them, so a subcommand looks only if it would otherwise run on for long. */
#ifndef TUFF_CLI_H
#define TUFF_CLI_H

#include "tuff/import.h"

#define CLI_COUNT(array) (sizeof(array) / sizeof(array)[0])
#ifdef __MINGW32__
#include <stdio.h>
#define PRINTF_STYLE __MINGW_PRINTF_FORMAT
#else
#define PRINTF_STYLE printf
#endif
#define CLI_PRINTF(position) __attribute__((format(PRINTF_STYLE, (position), (position) + 1)))

enum { CLI_SUCCESS = 0, CLI_FAILURE = 1, CLI_MISUSE = 2 };

/* Subcommands. */

/** `argv[0]` is the subcommand's own name. */
typedef int cli_main(int argc, char **argv);

typedef struct cli_command {
    const char *name;
    cli_main *run;
    const char *summary;
} cli_command;

/** A command that only chooses among others, as `tuff` and `tuff shape` do. */
typedef struct cli_group {
    const char *name; /**< In full: "tuff shape". */
    const char *about;
    const char *example;
    const cli_command *commands;
    size_t command_count;
} cli_group;

/** Runs the command that `argv[1]` names, or answers --help or --version. */
int cli_dispatch(const cli_group *group, int argc, char **argv);

cli_main cli_simulate, cli_query, cli_render, cli_info, cli_convert, cli_shape, cli_backends;

/** Prints the facts that `tuff shape info` and `tuff info` give of a shape. */
void cli_print_shape(tuff_context *context, const tuff_shape *shape);

/* Options. */

/** Cells between two corners, both included. */
typedef struct cli_area {
    bool given;
    tuff_cell min, max;
} cli_area;

/** A long option. Exactly one of the targets is set, and is written only if it is given. */
typedef struct cli_option {
    const char *name;
    char letter;            /**< Its short form, or 0. */
    const char *value_name; /**< As the help shows it: "FILE". NULL for a flag. */
    const char *help;
    bool *flag;
    const char **text;
    const char **output; /**< A path to write to, where "-" becomes /dev/stdout. */
    int64_t *integer;
    double *number;
    tuff_dvec3 *place; /**< Written X,Y,Z. */
    cli_area *area;    /**< Written X,Z,X,Z or X,Y,Z,X,Y,Z. */
    double min, max;   /**< The range of an integer or a number. */
} cli_option;

typedef struct cli_usage {
    const char *name;     /**< In full: "tuff shape info". */
    const char *synopsis; /**< What follows the name: "[WORLD] -o FILE". */
    const char *about;
    const char *example;
    const cli_option *options;
    size_t option_count;
    size_t min_operands, max_operands;
    void (*print_details)(void); /**< Optional: more help, to follow `about`. */
} cli_usage;

typedef struct cli_arguments {
    char **operands; /**< Ends with NULL, so an optional first operand can be read as it is. */
    size_t count;
    int status;
} cli_arguments;

/** Reads options and operands in any order; a negative number is an operand. False means that the
 *  command is over, after --help or a misuse, and should return `out->status`. */
bool cli_parse(const cli_usage *usage, int argc, char **argv, cli_arguments *out);

/** -o or --output. */
cli_option cli_output_option(const char **path, const char *help);

/** Reads all of `text` as a finite number. */
bool cli_read_number(const char *text, double *out);

/* Messages, to standard error. */

/** Returns CLI_FAILURE. */
int cli_fail(const char *format, ...) CLI_PRINTF(1);
/** Reports the context's last error after `subject`, which may be NULL. Returns CLI_FAILURE. */
int cli_fail_context(const tuff_context *context, const char *subject);
/** Also points to the help of `command`, its full name. Returns CLI_MISUSE. */
int cli_misuse(const char *command, const char *format, ...) CLI_PRINTF(2);
/** Rewrites one line of a terminal, and with NULL clears it. Files and pipes get nothing. */
void cli_show_progress(const char *format, ...) CLI_PRINTF(1);
void cli_warn(const char *format, ...) CLI_PRINTF(1);
/** Flushes standard output. If anything written to it was lost, reports that and returns false. */
bool cli_flush(void);

/* The context. */

static inline tuff_status cli_out_of_memory(tuff_context *context) {
    tuff_context_fail(context, TUFF_ERROR_MEMORY, "out of memory");
    return TUFF_ERROR_MEMORY;
}

/** Returns from the calling function with the status of a call that fails. */
#define CLI_TRY(call)                                                                              \
    do {                                                                                           \
        tuff_status tried = (call);                                                                \
        if (tried != TUFF_OK) {                                                                    \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/** Start from zero. The context points into this struct, so it must not move once open. */
typedef struct cli_engine {
    const char *backend;
    int64_t threads_wanted;
    int threads;
    tuff_context *context;
} cli_engine;

cli_option cli_backend_option(cli_engine *engine);
cli_option cli_threads_option(cli_engine *engine);
/** Makes `engine->context`, which the caller destroys. Returns an exit status. */
int cli_open_engine(cli_engine *engine, const char *command);

/* Worlds. Each call returns an exit status, and has reported any failure. Close the world whether
 * or not it opened. */

typedef struct cli_world {
    tuff_scene *scene; /**< What owns the three below, or NULL if they came from no file. */
    tuff_blocks *blocks;
    tuff_world *world;
    tuff_entities *entities;
} cli_world;

/** How to load a world. Start from zero. */
typedef struct cli_loading {
    const char *blocks_folder, *dimension;
    cli_area area;
    bool block_details;
} cli_loading;

/** The entries for a table of options. */
#define CLI_LOADING_OPTIONS(loading)                                                               \
    {"blocks", 0, "DIR", "minecraft-data, or a version in it, for true shapes",                    \
     .text = &(loading)->blocks_folder},                                                           \
        {"block-details", 0, NULL, "add fluid heights, one-way scaffolding and more sensors",      \
         .flag = &(loading)->block_details},                                                       \
        {"area", 0, "X,Z,X,Z", "load only these cells of a Minecraft world (or X,Y,Z,X,Y,Z)",      \
         .area = &(loading)->area},                                                                \
    {                                                                                              \
        "dimension", 0, "NAME", "of a Minecraft save: overworld, nether, end or SPACE:NAME",       \
            .text = &(loading)->dimension                                                          \
    }

/** For a command's help. */
#define CLI_WORLD_HELP                                                                             \
    "A world is a .tuff, .vox or .scn file, or from Minecraft a save, a region folder,\n"          \
    "or a .mca, .schem, .litematic or .nbt file."

/** Loads a world and prints its warnings, or with `path` NULL makes an empty world. `loading` may
 *  be NULL. */
int cli_open_world(tuff_context *context, const char *path, const cli_loading *loading,
                   cli_world *out);
/** Reads a file that may be a world or something else, and gives its format. A folder gives no
 *  bytes, and a world that cannot be read is reported. */
int cli_read_file(tuff_context *context, const char *path, tuff_buffer *file, tuff_format *format);
/** Loads the world that cli_read_file() found. */
int cli_read_world(tuff_context *context, const char *path, tuff_buffer file,
                   const cli_loading *loading, cli_world *out);
/** Warns of the options that do nothing for a format. */
void cli_warn_of_loading(const cli_loading *loading, tuff_format format, bool folder);
void cli_close_world(cli_world *world);

#endif
