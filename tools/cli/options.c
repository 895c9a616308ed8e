/* Reads the command line, and prints the help that its tables describe. */
#include <ctype.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

enum { MAX_OPTIONS = 24, HELP_COLUMN = 24 };
/* What getopt_long() returns, besides letters. Option i of a usage is FIRST_OPTION + i. */
enum { VERSION = 256, FIRST_OPTION };

static void print_version(void) {
    puts("tuff " TUFF_VERSION_STRING);
}

static void print_option(const cli_option *option) {
    int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    width += printf("--%s %s", option->name, option->value_name ? option->value_name : "");
    printf("%*s %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", option->help);
}

static void print_help_ending(const char *example) {
    print_option(&(cli_option){.name = "help", .letter = 'h', .help = "show this help"});
    print_option(&(cli_option){.name = "version", .help = "show the version"});
    printf("\nExample:\n  %s\n", example);
}

static void print_help(const cli_usage *usage) {
    printf("Usage: %s [OPTIONS]%s%s\n\n%s\n", usage->name, usage->synopsis ? " " : "",
           usage->synopsis ? usage->synopsis : "", usage->about);
    if (usage->print_details) {
        usage->print_details();
    }
    puts("\nOptions:");
    for (size_t i = 0; i < usage->option_count; i++) {
        print_option(&usage->options[i]);
    }
    print_help_ending(usage->example);
}

static void print_group_help(const cli_group *group) {
    printf("Usage: %s COMMAND [ARGUMENTS]\n\n%s\n\nCommands, each with its own --help:\n",
           group->name, group->about);
    for (size_t i = 0; i < group->command_count; i++) {
        printf("  %-*s %s\n", HELP_COLUMN - 2, group->commands[i].name, group->commands[i].summary);
    }
    puts("\nOptions:");
    print_help_ending(group->example);
}

int cli_dispatch(const cli_group *group, int argc, char **argv) {
    if (argc < 2) {
        return cli_misuse(group->name, "a command is needed, such as '%s %s'", group->name,
                          group->commands[0].name);
    }
    const char *word = argv[1];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
        print_group_help(group);
        return CLI_SUCCESS;
    }
    if (strcmp(word, "--version") == 0) {
        print_version();
        return CLI_SUCCESS;
    }
    for (size_t i = 0; i < group->command_count; i++) {
        if (strcmp(word, group->commands[i].name) == 0) {
            return group->commands[i].run(argc - 1, argv + 1);
        }
    }
    return cli_misuse(group->name, "unknown %s '%s'", word[0] == '-' ? "option" : "command", word);
}

/** Reads a finite number that ends at `stop`, and returns what follows that, or NULL. */
static const char *read_number_until(const char *text, char stop, double *out) {
    char *end;
    *out = strtod(text, &end);
    return end != text && *end == stop && isfinite(*out) ? end + 1 : NULL;
}

bool cli_read_number(const char *text, double *out) {
    return read_number_until(text, '\0', out) != NULL;
}

static bool read_place(const char *text, tuff_dvec3 *place) {
    text = read_number_until(text, ',', &place->x);
    text = text ? read_number_until(text, ',', &place->y) : NULL;
    return text && cli_read_number(text, &place->z);
}

/** The corners may come in either order, and may be a player's place: each stands for its cell. */
static bool read_area(const char *text, cli_area *area) {
    const double farthest = 0x1p53;
    double n[6];
    int count = 0;
    for (const char *rest = text; count < 5 && (rest = read_number_until(text, ',', &n[count]));
         text = rest) {
        count++;
    }
    if (!cli_read_number(text, &n[count++]) || (count != 4 && count != 6)) {
        return false;
    }
    int64_t low[3] = {0, INT64_MIN, 0}, high[3] = {0, INT64_MAX, 0};
    for (int i = 0; i < count / 2; i++) {
        double a = floor(n[i]), b = floor(n[i + count / 2]);
        if (fmax(fabs(a), fabs(b)) > farthest) {
            return false;
        }
        low[count == 4 ? i * 2 : i] = (int64_t)fmin(a, b);
        high[count == 4 ? i * 2 : i] = (int64_t)fmax(a, b);
    }
    *area = (cli_area){true, {low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
    return true;
}

static int set_number(const char *command, const cli_option *option, const char *text) {
    double value;
    if (!cli_read_number(text, &value) || value < option->min || value > option->max ||
        (option->integer && value != floor(value))) {
        return cli_misuse(command, "--%s: '%s' is not a %snumber from %.16g to %.16g", option->name,
                          text, option->integer ? "whole " : "", option->min, option->max);
    }
    if (option->integer) {
        *option->integer = (int64_t)value;
    } else {
        *option->number = value;
    }
    return CLI_SUCCESS;
}

static int set_option(const char *command, const cli_option *option, const char *text) {
    if (option->flag) {
        *option->flag = true;
    } else if (!text[0]) {
        return cli_misuse(command, "--%s needs a value", option->name);
    } else if (option->text) {
        *option->text = text;
    } else if (option->output) {
        *option->output = strcmp(text, "-") == 0 ? "/dev/stdout" : text;
    } else if (option->area) {
        return read_area(text, option->area)
                   ? CLI_SUCCESS
                   : cli_misuse(
                         command,
                         "--%s: '%s' is not two corners, as in -64,0,63,127 (X,Z,X,Z) or with Y",
                         option->name, text);
    } else if (!option->place) {
        return set_number(command, option, text);
    } else if (!read_place(text, option->place)) {
        return cli_misuse(command, "--%s: '%s' is not three numbers, as in 8,20.5,-3", option->name,
                          text);
    }
    return CLI_SUCCESS;
}

cli_option cli_output_option(const char **path, const char *help) {
    return (cli_option){"output", 'o', "FILE", help, .output = path};
}

typedef struct getopt_tables {
    struct option words[MAX_OPTIONS + 3];
    char letters[MAX_OPTIONS * 2 + 4];
} getopt_tables;

static int option_code(const cli_usage *usage, size_t index) {
    const cli_option *option = &usage->options[index];
    return option->letter ? option->letter : FIRST_OPTION + (int)index;
}

static void fill_tables(const cli_usage *usage, getopt_tables *tables) {
    /* '+' leaves the words in their order, and ':' tells a missing value from a bad option. */
    *tables = (getopt_tables){
        .words = {{"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, VERSION}},
        .letters = "+:h"};
    size_t length = strlen(tables->letters);
    for (size_t i = 0; i < usage->option_count && i < MAX_OPTIONS; i++) {
        const cli_option *option = &usage->options[i];
        tables->words[i + 2] =
            (struct option){option->name, option->flag ? no_argument : required_argument, NULL,
                            option_code(usage, i)};
        if (option->letter) {
            tables->letters[length++] = option->letter;
            if (!option->flag) {
                tables->letters[length++] = ':';
            }
        }
    }
}

/** Acts on what getopt_long() made of `word`. False ends the command. */
static bool take_option(const cli_usage *usage, int code, const char *word, int *status) {
    for (size_t i = 0; i < usage->option_count; i++) {
        if (code == option_code(usage, i)) {
            *status = set_option(usage->name, &usage->options[i], optarg);
            return *status == CLI_SUCCESS;
        }
    }
    if (code == 'h') {
        print_help(usage);
    } else if (code == VERSION) {
        print_version();
    } else if (code == ':') {
        *status = cli_misuse(usage->name, "%s needs a value", word);
    } else if (optopt && word[1] == '-') {
        *status = cli_misuse(usage->name, "%.*s takes no value", (int)strcspn(word, "="), word);
    } else {
        *status = cli_misuse(usage->name, "unknown option '%s'", word);
    }
    return false;
}

static bool is_negative_number(const char *word) {
    return word[0] == '-' && (isdigit((unsigned char)word[1]) || word[1] == '.');
}

bool cli_parse(const cli_usage *usage, int argc, char **argv, cli_arguments *out) {
    getopt_tables tables;
    fill_tables(usage, &tables);
    /* Operands are packed into the part of argv that has been read. */
    *out = (cli_arguments){.operands = argv + 1};
    bool options_ended = false;
    while (optind < argc) {
        char *word = argv[optind];
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
            optind++;
        } else if (options_ended || word[0] != '-' || !word[1] || is_negative_number(word)) {
            out->operands[out->count++] = word;
            optind++;
        } else if (!take_option(usage, getopt_long(argc, argv, tables.letters, tables.words, NULL),
                                word, &out->status)) {
            return false;
        }
    }
    out->operands[out->count] = NULL;
    if (out->count < usage->min_operands) {
        out->status = cli_misuse(usage->name, "too few arguments: '%s' takes %s", usage->name,
                                 usage->synopsis);
    } else if (out->count > usage->max_operands) {
        out->status =
            cli_misuse(usage->name, "unexpected argument '%s'", out->operands[usage->max_operands]);
    }
    return out->status == CLI_SUCCESS;
}
