package dev.ringfort.server.recorded;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A text file of commands, each followed by its answer.
 *
 * <pre>
 * # A comment.
 * > SELECT k      a statement
 * . FROM t        more of it
 * k int           its answer: nothing, a header and rows, or ! and the class of an error
 * &#64; 60            a minute passes; also "flush" and "compact"
 * </pre>
 */
record Script(List<Entry> entries) {
    /** @param source the lines that are no answer: comments and blank lines, then the command as it is written */
    record Entry(List<String> source, List<String> answer) {
        /** Nothing for comments at the end of a file. */
        Optional<String> command() {
            String text = source.stream()
                    .filter(line -> !isRemark(line))
                    .map(line -> line.startsWith(".") ? line.substring(Math.min(2, line.length())) : line)
                    .collect(joining("\n"));
            return text.isEmpty() ? Optional.empty() : Optional.of(text);
        }
    }

    static Script read(Path file) throws IOException {
        List<Entry> entries = new ArrayList<>();
        List<String> remarks = new ArrayList<>();
        for (String line : Files.readAllLines(file)) {
            if (isRemark(line)) {
                remarks.add(line);
            } else if (line.startsWith("> ") || line.startsWith("@ ")) {
                remarks.add(line);
                entries.add(new Entry(remarks, new ArrayList<>()));
                remarks = new ArrayList<>();
            } else if (entries.isEmpty()) {
                throw new IOException(file + " has an answer before its first statement: " + line);
            } else if (line.equals(".") || line.startsWith(". ")) {
                entries.getLast().source().add(line);
            } else {
                entries.getLast().answer().add(line);
            }
        }
        entries.add(new Entry(remarks, List.of()));
        return new Script(entries);
    }

    void write(Path file) throws IOException {
        Files.write(
                file,
                entries.stream()
                        .flatMap(entry -> Stream.concat(entry.source().stream(), entry.answer().stream()))
                        .toList());
    }

    private static boolean isRemark(String line) {
        return line.isBlank() || line.startsWith("#");
    }
}
