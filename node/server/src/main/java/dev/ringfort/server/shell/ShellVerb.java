package dev.ringfort.server.shell;

import java.util.Arrays;
import java.util.Optional;

/** The commands that end with their line. The shell answers all but DESCRIBE itself. */
enum ShellVerb {
    CONSISTENCY,
    SERIAL,
    PAGING,
    TRACING,
    DESCRIBE,
    DESC,
    HELP,
    EXIT,
    QUIT,

    // cqlsh has these too. They are known so that they can be refused by name.
    CAPTURE,
    COPY,
    EXPAND,
    LOGIN,
    SHOW,
    SOURCE;

    static final String SUMMARY = """
            A CQL statement ends with a semicolon and may span lines. The shell's own commands end with their line.

              USE keyspace;              Look for tables in this keyspace.
              CONSISTENCY [level]        Show or set the consistency level: ONE, LOCAL_QUORUM, QUORUM, ALL, ...
              SERIAL CONSISTENCY [level] The same for conditions and idempotency keys: SERIAL or LOCAL_SERIAL.
            PAGING [ON | OFF | rows]   Show or set how many rows are printed before the shell waits for a key.
              TRACING [ON | OFF]         Show or set whether each answer is followed by its trace.
              DESCRIBE what              Show KEYSPACES, TABLES, TYPES, CLUSTER, SCHEMA, or one of them by name, as CQL.
              HELP                       Show this text.
              EXIT, QUIT, Ctrl-D         Leave the shell.

            Ctrl-C drops what has been typed, the arrow keys recall earlier statements, and Ctrl-R searches them.""";

    static Optional<ShellVerb> named(String word) {
        return Arrays.stream(values())
                .filter(verb -> verb.name().equalsIgnoreCase(word))
                .findFirst();
    }
}
