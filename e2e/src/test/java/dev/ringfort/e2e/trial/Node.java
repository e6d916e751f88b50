package dev.ringfort.e2e.trial;

import com.datastax.oss.driver.api.core.DriverException;
import dev.ringfort.admin.ClientSecurity;
import dev.ringfort.admin.Ports;
import dev.ringfort.e2e.program.Program;
import dev.ringfort.e2e.wire.Wire;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@code ringfort node} process and its restarts. For one thread, though any may call {@link #memoryBytes}. */
final class Node {
    private static final int SECONDS_TO_START_OR_STOP = 120;
    private static final int ENDED_BY_SIGTERM = 143;
    private static final int LAST_LINES = 5;

    private final InetAddress address;
    private final Path data;
    private final Path log;
    private final Admin admin;
    private final ClientSecurity login;
    private final Supplier<Process> launcher;
    private volatile @Nullable Process process;
    private long logStart;

    Node(InetAddress address, Path data, Path log, Admin admin, ClientSecurity login, Supplier<Process> launcher) {
        this.login = login;
        this.address = address;
        this.data = data;
        this.log = log;
        this.admin = admin;
        this.launcher = launcher;
    }

    InetAddress address() {
        return address;
    }

    Path data() {
        return data;
    }

    Admin admin() {
        return admin;
    }

    /** Returns at once. */
    void launch() {
        if (isOpen(Ports.CQL) || isOpen(Ports.METRICS)) {
            throw new IllegalStateException(
                    this + " is taken; set E2E_NET to other loopback addresses, such as 127.0.142");
        }
        logStart = log.toFile().length();
        process = launcher.get();
    }

    /** Waits until the node takes CQL, or has ended. */
    boolean comesUp() {
        return comesUp(Duration.ofSeconds(SECONDS_TO_START_OR_STOP));
    }

    private boolean comesUp(Duration patience) {
        var watch = Stopwatch.start();
        while (process().isAlive()) {
            if (isOpen(Ports.CQL)) {
                return true;
            }
            if (watch.seconds() > (double) patience.toSeconds()) {
                throw new Violation("%s neither serves nor ends: %s", this, lastWords());
            }
            Stopwatch.pause(0.02);
        }
        return false;
    }

    boolean isUp() {
        return isOpen(Ports.CQL);
    }

    void awaitUp() {
        awaitUp(Duration.ofSeconds(SECONDS_TO_START_OR_STOP));
    }

    void awaitUp(Duration patience) {
        if (!comesUp(patience)) {
            throw ended();
        }
    }

    Client connect() {
        return connect(login);
    }

    Client connect(ClientSecurity security) {
        awaitUp();
        try {
            return new Client(new Wire(address, security));
        } catch (DriverException e) {
            throw new Violation("the driver cannot connect to %s: %s", this, e.getMessage());
        }
    }

    Client start() {
        launch();
        return connect();
    }

    /** SIGKILL. */
    void kill() {
        if (!process().isAlive()) {
            throw ended();
        }
        destroy(process());
    }

    /** SIGTERM. */
    void stop() {
        if (!process().isAlive()) {
            throw ended();
        }
        process().destroy();
        Process stopped = process()
                .onExit()
                .completeOnTimeout(process(), SECONDS_TO_START_OR_STOP, TimeUnit.SECONDS)
                .join();
        if (stopped.isAlive()) {
            throw new Violation("%s does not stop on SIGTERM: %s", this, lastWords());
        }
        if (stopped.exitValue() != 0 && stopped.exitValue() != ENDED_BY_SIGTERM) {
            throw ended();
        }
    }

    /** Sends a signal by its name, such as STOP. */
    void signal(String name) {
        if (!process().isAlive()) {
            throw ended();
        }
        Program.of("kill", "-s", name, Long.toString(process().pid())).run();
    }

    /** User and system time since the launch. */
    double cpuSeconds() {
        return process().info().totalCpuDuration().orElseThrow(this::ended).toNanos() / 1e9;
    }

    /** The sum of some fields of {@code /proc/PID/status}, or 0 while there is no process. */
    long memoryBytes(String... fields) {
        Process current = process;
        if (current == null || !current.isAlive()) {
            return 0;
        }
        try {
            return Files.readAllLines(Path.of("/proc/" + current.pid() + "/status")).stream()
                    .filter(line -> Stream.of(fields).anyMatch(field -> line.startsWith(field + ":")))
                    .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException endedMeanwhile) {
            return 0;
        }
    }

    /** The entries of a folder of {@code /proc/PID}. */
    int countInProc(String folder) {
        String[] entries = Path.of("/proc/" + process().pid(), folder).toFile().list();
        if (entries == null) {
            throw ended();
        }
        return entries.length;
    }

    /** What is left after a full collection, which this causes. */
    long liveHeapBytes() {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        String histogram = Program.of(jcmd, Long.toString(process().pid()), "GC.class_histogram")
                .run();
        // It ends with "Total INSTANCES BYTES".
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    }

    /** The lines that the node has printed since its last launch. */
    List<String> output() {
        try (InputStream in = Files.newInputStream(log)) {
            in.skipNBytes(logStart);
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String lastWords() {
        List<String> lines =
                output().stream().filter(line -> !line.startsWith("\t")).toList();
        return String.join("\n    ", lines.subList(Math.max(0, lines.size() - LAST_LINES), lines.size()));
    }

    /** Early in a start the process is still the launcher, which has a child. */
    static void destroy(Process process) {
        List<ProcessHandle> children = process.isAlive() ? process.descendants().toList() : List.of();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    @Override
    public String toString() {
        return address.getHostAddress();
    }

    private Violation ended() {
        return new Violation(
                "%s has ended with code %d: %s", this, process().onExit().join().exitValue(), lastWords());
    }

    private Process process() {
        return Objects.requireNonNull(process, "the node has not been launched");
    }

    private boolean isOpen(int port) {
        try (var socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(address, port));
            return true;
        } catch (IOException closed) {
            return false;
        }
    }
}
