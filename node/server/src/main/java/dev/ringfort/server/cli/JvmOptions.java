package dev.ringfort.server.cli;

import dev.ringfort.core.bytes.MalformedException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;

/**
 * Prints the JVM options for a {@code node} or {@code dev} command line. The launcher runs it first, since a JVM
 * cannot size its own heap.
 */
public final class JvmOptions {
    /** Up to here, a parallel collector spends more on sharing out its work than it saves. */
    private static final int FEW_CORES = 2;

    private JvmOptions() {}

    public static void main(String[] arguments) {
        System.out.println(String.join(" ", forCommand(System.getenv(), arguments)));
    }

    /** None if the command line is wrong: the command itself will say why. */
    static List<String> forCommand(Map<String, String> variables, String... arguments) {
        Surroundings idle = Surroundings.silent(variables);
        String[] options = Arrays.copyOfRange(arguments, 1, arguments.length);
        try {
            return of(
                    arguments[0].equals("dev")
                            ? parsed(new DevCommand(idle), options).memory()
                            : parsed(new NodeCommand(idle), options).memory());
        } catch (CommandLine.ParameterException | UsageException | UncheckedIOException | MalformedException e) {
            return List.of();
        }
    }

    static <T> T parsed(T command, String[] options) {
        new CommandLine(command).setExpandAtFiles(false).parseArgs(options);
        return command;
    }

    /**
     * Little on the heap outlives a request, so a collector that stops the world pauses only briefly, and it spares
     * every request the barriers and background threads of a concurrent one.
     */
    private static List<String> of(Memory memory) {
        long heapMebibytes = memory.heap() >> 20;
        return List.of(
                "-Xms" + heapMebibytes + "m",
                "-Xmx" + heapMebibytes + "m",
                "-Xmn" + heapMebibytes * 2 / 5 + "m",
                "-XX:MaxDirectMemorySize=" + memory.offHeap(),
                Runtime.getRuntime().availableProcessors() <= FEW_CORES ? "-XX:+UseSerialGC" : "-XX:+UseParallelGC",
                "-XX:+UseCompactObjectHeaders",
                // Otherwise glibc keeps some 20 MiB that the JVM has freed, for which a small budget has no room.
                "-XX:TrimNativeHeapInterval=5000",
                "-Dio.netty.leakDetection.level=disabled");
    }
}
