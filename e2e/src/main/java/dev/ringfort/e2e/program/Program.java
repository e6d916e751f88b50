package dev.ringfort.e2e.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** A command line and the short text that it is given on standard input. No shell is involved. */
public record Program(List<String> words, String input) {

    /** How a program ended, and what it wrote to standard output and standard error. */
    public record Outcome(int exitCode, String output) {}

    public static Program of(String... words) {
        return new Program(List.of(words), "");
    }

    public Program with(String... more) {
        return new Program(Stream.concat(words.stream(), Stream.of(more)).toList(), input);
    }

    public Program reading(String text) {
        return new Program(words, text);
    }

    /** Runs the program, which must succeed, and returns its output. */
    public String run() {
        Outcome outcome = attempt();
        if (outcome.exitCode() != 0) {
            throw new IllegalStateException(
                    "`%s` exited with %d: %s".formatted(String.join(" ", words), outcome.exitCode(), outcome.output()));
        }
        return outcome.output();
    }

    public Outcome attempt() {
        try {
            Process process =
                    new ProcessBuilder(words).redirectErrorStream(true).start();
            try (var stdin = process.getOutputStream()) {
                stdin.write(input.getBytes(UTF_8));
            }
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Outcome(process.onExit().join().exitValue(), output.strip());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
