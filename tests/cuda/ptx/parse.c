/* From the text of PTX to its functions. Nothing is ever freed. */
#include <ctype.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda_runtime_api.h"
#include "program.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Trees of symbols. Each compiled file has its own tables and functions. */
static void *kernels, *in_file, *in_function;

/* ---- Tokens: words, and single marks ---- */

static const char *rest;
static char token[1024];

static bool is_in_word(char c) { return isalnum(c) || (c && strchr("_$%.-", c)); }

static void advance(void) {
    while (isspace(*rest) || (rest[0] == '/' && rest[1] == '/'))
        rest += isspace(*rest) ? 1 : strcspn(rest, "\n");
    size_t length = *rest != 0;
    while (is_in_word(*rest) && is_in_word(rest[length]) && length < sizeof token - 1)
        length++;
    memcpy(token, rest, length);
    token[length] = 0;
    rest += length;
}

static bool is(const char *text) { return strcmp(token, text) == 0; }
static bool take(const char *text) { return is(text) && (advance(), true); }

static bool ends_at(const char *text) {
    if (!*token)
        give_up("the PTX ends before a '%s'", text);
    return take(text);
}

static uint64_t take_number(void) {
    const bool is_float = token[0] == '0' && (token[1] == 'f' || token[1] == 'd');
    const uint64_t number = is_float ? strtoull(token + 2, NULL, 16) : strtoull(token, NULL, 0);
    advance();
    return number;
}

/* ---- Symbols ---- */

static int by_name(const void *a, const void *b) {
    return strcmp(((const symbol *)a)->name, ((const symbol *)b)->name);
}

static symbol *find(const char *name, void *const *tree) {
    symbol *const *found = tfind(&(symbol){.name = name}, tree, by_name);
    return found ? *found : NULL;
}

/* It takes the place of any earlier one of that name. */
static symbol *declare(void **tree) {
    symbol *s = calloc(1, sizeof *s);
    s->name = strdup(token);
    return *(symbol **)tsearch(s, tree, by_name) = s;
}

static symbol *take_operand(void) {
    symbol *s = find(token, &in_function);
    s = s ? s : find(token, &in_file);
    symbol *const special[] = {&thread_index, &block_size, &block_index, &grid_size, NULL};
    for (size_t k = 0; !s && special[k]; k++)
        s = is(special[k]->name) ? special[k] : NULL;
    if (!s && strchr(token, '.'))
        give_up("the register %s is unknown", token);
    s = s ? s : declare(&in_function);
    if (isdigit(*token) || *token == '-')
        s->value = take_number();
    else
        advance();
    return s;
}

/* ---- Instructions ---- */

static int position_in(const char *const *names, size_t count, const char *word) {
    while (count > 0 && strcmp(names[count - 1], word) != 0)
        count--;
    return (int)count - 1;
}

static value_type type_named(const char *word) {
    if (strcmp(word, "pred") == 0)
        return (value_type){UNSIGNED, 1, false};
    const bool is_bfloat = strncmp(word, "bf", 2) == 0;
    const char *digits = word + 1 + is_bfloat;
    if (!strchr("busf", *word) || !isdigit(*digits))
        return (value_type){NO_TYPE, 0, false};
    const int kind = is_bfloat ? BFLOAT : *word == 'f' ? FLOAT : *word == 's' ? SIGNED : UNSIGNED;
    return (value_type){kind, (int)strtol(digits, NULL, 10), strchr(digits, 'x') != NULL};
}

static bool read_modifier(instruction *i, const char *word) {
#define X(name) #name,
    static const char *const modifiers[] = {MODIFIERS(X)};
#undef X
    static const char *const comparisons[] = {/* by their outcomes */
                                              "",    "lt",  "eq",  "le",  "gt",  "ne",  "ge", "num",
                                              "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"};
    const int modifier = position_in(modifiers, COUNT_OF(modifiers), word);
    const int comparison = position_in(comparisons, COUNT_OF(comparisons), word);
    const value_type type = type_named(word);
    if (type.kind != NO_TYPE) {
        i->type = i->type.kind == NO_TYPE ? type : i->type;
        i->source_type = type;
    } else if (comparison > 0) {
        i->comparison = (uint8_t)comparison;
    } else if (modifier >= 0 && i->code != PTX_setp) { /* where lo and hi are comparisons */
        i->modifiers |= 1U << modifier;
    } else {
        return false;
    }
    return true;
}

static void take_opcode(instruction *i) {
#define X(name) #name,
    static const char *const opcodes[] = {OPCODES(X)};
#undef X
    char copy[sizeof token], *words = strcpy(copy, token); /* NOLINT: of the same size */
    const int code = position_in(opcodes, COUNT_OF(opcodes), strsep(&words, "."));
    i->code = (opcode)code;
    bool is_known = code >= 0;
    while (words)
        is_known &= read_modifier(i, strsep(&words, "."));
    if (!is_known || has(i, PTX_ftz) != has(i, PTX_approx))
        give_up("the instruction %s is unknown", token);
    const bool could_fuse = code == PTX_add || code == PTX_sub || code == PTX_mul;
    if (could_fuse && i->type.kind == FLOAT && !has(i, PTX_rn))
        give_up("ptxas may fuse %s with its neighbour, which changes the bits", token);
    advance();
}

static instruction take_instruction(void) {
    instruction i = {0};
    if (take("@")) {
        i.runs_if = !take("!");
        i.guard = take_operand();
    }
    take_opcode(&i);
    for (int depth = 0; !ends_at(";");) {
        if (take("{") || take("(") || take("["))
            depth++;
        else if (take("}") || take(")") || take("]"))
            depth--;
        else if (take(","))
            i.results = i.results || depth > 0 ? i.results : i.count;
        else if (take("+"))
            i.offset = (int64_t)take_number();
        else if (is_in_word(*token) && i.count < MOST_OPERANDS)
            i.operands[i.count++] = take_operand();
        else
            give_up("'%s' is unexpected in an instruction", token);
    }
    return i;
}

/* ---- Variables and functions ---- */

/* As in ".align 8 .b8 name[16] = {1, 2}". Each is an allocation, so that overruns are caught. */
static symbol *take_variable(void **tree) {
    if (take(".align"))
        advance();
    const size_t element_bytes = (size_t)type_named(token + 1).bits / 8;
    advance();
    symbol *s = declare(tree);
    advance();
    s->bytes = element_bytes;
    if (take("[")) {
        s->bytes *= take_number();
        take("]");
    }
    char *memory;
    if (s->bytes == 0 || cudaMalloc((void **)&memory, s->bytes) != cudaSuccess)
        give_up("the variable %s cannot be made", s->name);
    s->value = (uintptr_t)memset(memory, 0, s->bytes);
    if (take("=") && take("{"))
        for (; !ends_at("}"); memory += element_bytes, take(","))
            memcpy(memory, &(uint64_t){take_number()}, element_bytes);
    return s;
}

static void take_parameters(function *f) {
    if (take("("))
        for (; !ends_at(")"); take(",")) {
            if (!take(".param") || f->parameter_count == MOST_OPERANDS)
                give_up("'%s' is unexpected among parameters", token);
            f->parameters[f->parameter_count++] = take_variable(&in_function);
        }
}

static void take_body(function *f) {
    size_t room = 0;
    for (int depth = 1; depth > 0;) {
        if (take("{")) {
            depth++;
        } else if (ends_at("}")) {
            depth--;
        } else if (take(".param") || take(".local")) {
            take_variable(&in_function);
        } else if (is(".reg") || is(".pragma") || is(";")) {
            while (!ends_at(";"))
                advance();
        } else if (*rest == ':') {
            take_operand()->value = f->length;
            advance();
        } else {
            if (f->length == room)
                f->body = reallocarray(f->body, room = 2 * room + 64, sizeof *f->body);
            f->body[f->length++] = take_instruction();
        }
    }
}

/* A declaration may come before the definition. */
static void take_function(void **tree) {
    function f = {0};
    in_function = NULL;
    take_parameters(&f);
    symbol *s = find(token, tree);
    if (!s)
        (s = declare(tree))->function = malloc(sizeof f);
    f.name = s->name;
    advance();
    take_parameters(&f);
    while (!is("{") && !ends_at(";"))
        advance();
    if (take("{"))
        take_body(&f);
    *s->function = f;
}

void read_ptx(const char *path) {
    FILE *file = path ? fopen(path, "r") : NULL;
    char *text = NULL;
    if (!file || getdelim(&text, &(size_t){0}, 0, file) < 0)
        give_up("EMULATED_PTX must name a file of PTX");
    fclose(file);
    rest = text;
    for (advance(); *token;) {
        if (take(".version"))
            in_file = NULL;
        else if (take(".global"))
            take_variable(&in_file);
        else if (take(".func"))
            take_function(&in_file);
        else if (take(".entry"))
            take_function(&kernels);
        else
            advance();
    }
    free(text);
}

const function *find_kernel(const char *name) {
    const symbol *s = find(name, &kernels);
    if (!s)
        give_up("the PTX has no kernel %s", name);
    return s->function;
}
