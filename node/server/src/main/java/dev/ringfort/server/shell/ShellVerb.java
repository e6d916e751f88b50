package dev.ringfort.server.shell;

import java.util.Arrays;
import java.util.Optional;

/** The commands that the shell answers itself. */
enum ShellVerb {
    CONSISTENCY,
    PAGING,
    HELP,
    EXIT,
    QUIT;

    static final String SUMMARY = """
            A CQL statement ends with a semicolon and may span lines. The shell's own commands end with their line.

              USE keyspace;              Look for tables in this keyspace.
              CONSISTENCY [level]        Show or set the consistency level: ONE, LOCAL_QUORUM, QUORUM, ALL, ...
              PAGING [ON | OFF | rows]   Show or set how many rows are printed before the shell waits for a key.
              HELP                       Show this text.
              EXIT, QUIT, Ctrl-D         Leave the shell.

            Ctrl-C drops what has been typed, the arrow keys recall earlier statements, and Ctrl-R searches them.""";

    static Optional<ShellVerb> named(String word) {
        return Arrays.stream(values())
                .filter(verb -> verb.name().equalsIgnoreCase(word))
                .findFirst();
    }
}
