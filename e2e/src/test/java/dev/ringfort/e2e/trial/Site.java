package dev.ringfort.e2e.trial;

import dev.ringfort.admin.Account;
import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.ClientSecurity;
import dev.ringfort.admin.Ports;
import dev.ringfort.admin.tls.Trust;
import dev.ringfort.e2e.program.Program;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Where a trial's nodes live: loopback addresses, a temporary folder and their logs. Closing it ends the nodes and
 * deletes the folder, and so does a signal that ends the JVM. Any thread may use it.
 */
final class Site implements AutoCloseable {
    private static final AdminClient.Timeouts PATIENCE =
            new AdminClient.Timeouts(Duration.ofMinutes(1), Duration.ofMinutes(1), Duration.ofHours(1));

    private final String trial;
    private final Path launcher = Path.of(System.getProperty("trial.launcher"));
    private final Path logs = Path.of(System.getProperty("trial.logs"));
    private final String net = System.getProperty("trial.net");
    private final Path folder;
    private final List<String> securityOptions;
    private final ClientSecurity security;
    private final AdminClient admin;
    private final List<Process> processes = new ArrayList<>();
    private final List<Path> mounts = new ArrayList<>();
    private volatile boolean closed;

    Site(String trial, Path parent, boolean tls) throws IOException {
        if (!address(1).isLoopbackAddress()) {
            throw new IllegalArgumentException("E2E_NET must be the start of a loopback address, such as 127.0.142");
        }
        this.trial = trial;
        Files.createDirectories(logs);
        folder = Files.createTempDirectory(parent.toAbsolutePath(), "ringfort-trial-");
        securityOptions = tls ? List.of("--credentials", credentials().toString()) : List.of();
        security = tls ? superuser() : ClientSecurity.NONE;
        admin = new AdminClient(PATIENCE, security);
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    Path folder() {
        return folder;
    }

    boolean isClosed() {
        return closed;
    }

    Path logs() {
        return logs;
    }

    /** A node that has not been started, with a data folder of its name. Numbers after 1 join the first. */
    Node node(String name, int number, String memory, String... options) throws IOException {
        return node(name, number, 1, memory, options);
    }

    /** The same in the cluster that the node of the number {@code founder} founds. */
    Node node(String name, int number, int founder, String memory, String... options) throws IOException {
        Path data = folder.resolve(name);
        InetAddress address = address(number);
        List<String> words = new ArrayList<>(List.of(launcher.toString(), "node", "--data", data.toString()));
        words.addAll(List.of("--listen", address.getHostAddress(), "--memory", memory));
        words.addAll(List.of(options));
        words.addAll(securityOptions);
        if (number != founder) {
            words.addAll(List.of("--seeds", address(founder).getHostAddress()));
        }
        return process(name, address, words, security);
    }

    /** The same for Cassandra, with more options for its JVM. */
    Node cassandra(int number, List<String> options) throws IOException {
        String name = "cassandra-" + number;
        List<String> words = new ArrayList<>(List.of(
                System.getProperty("trial.cassandra"),
                "clustered",
                folder.resolve(name).toString(),
                address(number).getHostAddress(),
                address(1).getHostAddress()));
        words.addAll(options);
        return process(name, address(number), words, ClientSecurity.NONE);
    }

    private Node process(String name, InetAddress address, List<String> words, ClientSecurity login)
            throws IOException {
        Path log = logs.resolve("trial-%s-%s.log".formatted(trial, name.replace('/', '-')));
        Files.write(log, new byte[0]);
        var command =
                new ProcessBuilder(words).redirectErrorStream(true).redirectOutput(Redirect.appendTo(log.toFile()));
        command.environment()
                .keySet()
                .removeIf(key -> key.startsWith("RINGFORT_") && !key.equals("RINGFORT_JAVA_OPTS"));
        return new Node(
                address,
                folder.resolve(name),
                log,
                new Admin(admin, new InetSocketAddress(address, Ports.ADMIN)),
                login,
                () -> launch(command));
    }

    /** Runs {@code ringfort admin} on a node as a user would, and returns what it printed. */
    String command(Node node, String... words) {
        Program.Outcome outcome = Program.of(launcher.toString(), "admin", "-h", node.toString())
                .with(securityOptions.toArray(String[]::new))
                .with(words)
                .attempt();
        if (outcome.exitCode() != 0) {
            throw new Violation("admin %s failed on %s: %s", String.join(" ", words), node, outcome.output());
        }
        return outcome.output();
    }

    /** The folder that {@code ringfort credentials} has filled. */
    Path credentials() {
        Path made = folder.resolve("credentials");
        if (!Files.exists(made)) {
            Program.of(launcher.toString(), "credentials", made.toString()).run();
        }
        return made;
    }

    /** Of the nodes that have those credentials. */
    ClientSecurity superuser() throws IOException {
        Trust trust =
                Trust.parse(Map.of(Trust.FILE, Files.readString(credentials().resolve(Trust.FILE))));
        return new ClientSecurity(
                trust.context(),
                new Account(
                        "admin",
                        Files.readString(credentials().resolve(Account.PASSWORD))
                                .strip()));
    }

    /** An empty filesystem in memory, at a new folder of this name. */
    synchronized Path mount(String name, long bytes) throws IOException {
        Path point = Files.createDirectory(folder.resolve(name));
        Program.of("mount", "-t", "tmpfs", "-o", "size=" + bytes, "tmpfs", point.toString())
                .run();
        mounts.add(point);
        return point;
    }

    /** Ends whichever nodes still run. */
    synchronized void clear() {
        processes.forEach(Node::destroy);
        processes.clear();
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        clear();
        admin.close();
        mounts.forEach(point -> Program.of("umount", "--lazy", point.toString()).run());
        try {
            Folders.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized Process launch(ProcessBuilder command) {
        if (closed) {
            throw new IllegalStateException("the trial is ending");
        }
        try {
            processes.removeIf(process -> !process.isAlive());
            processes.add(command.start());
            return processes.getLast();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    InetAddress address(int number) {
        return InetAddress.ofLiteral(net + "." + number);
    }
}
