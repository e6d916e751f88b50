package dev.ringfort.server.cli;

import dev.ringfort.admin.Ports;
import dev.ringfort.admin.log.LogFormat;
import dev.ringfort.core.port.LocalDisk;
import dev.ringfort.server.dev.Layout;
import dev.ringfort.server.dev.LocalCluster;
import dev.ringfort.server.node.Parts;
import dev.ringfort.server.node.Release;
import dev.ringfort.server.node.Security;
import dev.ringfort.server.node.Server;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ringfort dev}. */
@Command(
        name = "dev",
        description = "Run a whole cluster on this machine's loopback addresses, until Ctrl-C.",
        sortOptions = false,
        footer =
                "%nEach option is also a variable: --datacenters is RINGFORT_DATACENTERS. RINGFORT_SUPERUSER and RINGFORT_SUPERUSER_PASSWORD turn logins on.")
final class DevCommand implements Runnable {
    private static final InetAddress FIRST_ADDRESS = InetAddress.ofLiteral("127.0.0.1");

    @Option(
            names = "--datacenters",
            paramLabel = "NAME:NODES,...",
            description = "Such as dc_east:3,dc_west:3. Default: what --data holds, or datacenter1:3.")
    @Nullable
    String datacenters;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Keep the cluster here, to start it again. Default: a folder that is deleted at the end.")
    @Nullable
    String data;

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS",
            description = "The first node's address; the others follow it. Default: 127.0.0.1.")
    @Nullable
    String listen;

    @Option(names = "--memory", paramLabel = "SIZE", description = "For all nodes together. Default: 512Mi a node.")
    @Nullable
    String memory;

    @Option(names = "--log-level", paramLabel = "LEVEL", description = "error, warn (default), info, debug or trace.")
    @Nullable
    String logLevel;

    @Option(names = "--log-format", paramLabel = "FORMAT", description = "text (default) or json.")
    @Nullable
    String logFormat;

    @Mixin
    SecurityOptions securityOptions = new SecurityOptions();

    private final Surroundings surroundings;
    private final Sources sources;

    DevCommand(Surroundings surroundings) {
        this.surroundings = surroundings;
        this.sources = new Sources(surroundings.variables(), null);
    }

    @Override
    public void run() {
        Layout layout = layout();
        InetAddress first = sources.find("listen", listen, DevCommand::loopback).orElse(FIRST_ADDRESS);
        long storageMemory = memory().store(layout.nodes().size());
        surroundings
                .logLevel()
                .accept(sources.find("log-level", logLevel, Parse::logLevel).orElse(Level.WARN));
        sources.find("log-format", logFormat, LogFormat::parse).ifPresent(surroundings.logFormat());
        Security security = securityOptions.security(sources);
        CompletableFuture<Void> stop = surroundings.stopSignal().get();
        try (var parts = new Parts()) {
            Path folder = keptFolder().orElseGet(() -> temporaryFolder(parts));
            LocalCluster cluster = parts.add(LocalCluster.start(folder, layout, first, storageMemory, security));
            memory().log();
            CompletableFuture.anyOf(stop, cluster.formed()).join();
            if (!stop.isDone()) {
                cluster.serve();
                printBanner(cluster.servers(), folder, security);
                stop.join();
                // The nodes stop one after another, and the rest would warn of each.
                surroundings.logLevel().accept(Level.ERROR);
            }
        }
    }

    Memory memory() {
        return sources.find("memory", memory, Memory::parse)
                .orElseGet(() -> Memory.forLocalCluster(layout().nodes().size()))
                .withTls(securityOptions.folder(sources).isPresent());
    }

    private Layout layout() {
        return sources.find("datacenters", datacenters, Layout::parse)
                .or(() -> keptFolder().flatMap(Layout::storedIn))
                .orElse(Layout.DEFAULT);
    }

    private Optional<Path> keptFolder() {
        return sources.find("data", data, Parse::path);
    }

    private void printBanner(List<Server> servers, Path folder, Security security) {
        Map<String, String> addresses = servers.stream()
                .collect(Collectors.groupingBy(
                        server -> server.node().datacenter(),
                        LinkedHashMap::new,
                        Collectors.mapping(server -> server.address().getHostAddress(), Collectors.joining(" "))));
        InetAddress first = servers.getFirst().address();
        String host = first.equals(FIRST_ADDRESS) ? "" : " " + first.getHostAddress();
        String program = System.getProperty("ringfort.launcher", "ringfort");
        String login = security.credentials() != null
                ? " --credentials " + security.credentials()
                : servers.getFirst().node().roles().isEmpty()
                        ? ""
                        : " -u "
                                + (security.superuser() == null
                                        ? "ROLE"
                                        : security.superuser().username());
        PrintWriter out = surroundings.out();
        out.println("Ringfort %s is ready for CQL at %s:9042.".formatted(Release.VERSION, first.getHostAddress()));
        addresses.forEach((datacenter, nodes) -> out.println("  " + datacenter + ": " + nodes));
        out.println(
                keptFolder().isPresent()
                        ? "The data is kept in " + folder + "."
                        : "The data is deleted when the cluster stops; --data DIR would keep it.");
        out.println("The status page is at %s://%s:%d/"
                .formatted(security.credentials() == null ? "http" : "https", first.getHostAddress(), Ports.ADMIN));
        out.println();
        out.println("In another terminal:");
        out.println("  " + program + " shell" + host + login);
        out.println("  " + program + " admin" + (host.isEmpty() ? "" : " -h" + host) + login + " status");
        out.println("Ctrl-C stops the cluster.");
        out.flush();
    }

    private static InetAddress loopback(String text) {
        if (Parse.address(text) instanceof Inet4Address address && address.isLoopbackAddress()) {
            return address;
        }
        throw new IllegalArgumentException("a local cluster listens on 127.x.x.x, not on " + text);
    }

    private static Path temporaryFolder(Parts parts) {
        try {
            Path folder = Files.createTempDirectory("ringfort-dev-");
            parts.add(() -> {
                try (Stream<Path> paths = Files.walk(folder)) {
                    paths.sorted(Comparator.reverseOrder()).forEach(new LocalDisk()::delete);
                }
            });
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot make a temporary folder (" + e + "); give --data", e);
        }
    }
}
