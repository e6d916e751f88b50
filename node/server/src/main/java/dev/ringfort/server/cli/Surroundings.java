package dev.ringfort.server.cli;

import dev.ringfort.admin.log.LogFormat;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.event.Level;

/**
 * What a command gets from the process that it runs in.
 *
 * @param atTerminal whether a person types the input and reads the output
 * @param stopSignal called by a command that has something to close; the future completes when it should do so
 * @param logLevel sets how much is logged from then on
 * @param logFormat and in what form
 */
record Surroundings(
        Map<String, String> variables,
        InputStream in,
        PrintWriter out,
        PrintWriter err,
        boolean atTerminal,
        Supplier<CompletableFuture<Void>> stopSignal,
        Consumer<Level> logLevel,
        Consumer<LogFormat> logFormat) {

    /** For a command whose options are only read. */
    static Surroundings silent(Map<String, String> variables) {
        var nowhere = new PrintWriter(Writer.nullWriter());
        return new Surroundings(
                variables,
                InputStream.nullInputStream(),
                nowhere,
                nowhere,
                false,
                CompletableFuture::new,
                _ -> {},
                _ -> {});
    }
}
