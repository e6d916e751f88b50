package dev.ringfort.server.cli;

import dev.ringfort.admin.log.LogFormat;
import dev.ringfort.cluster.identity.StartupException;
import dev.ringfort.cluster.node.Node;
import dev.ringfort.cluster.node.NodeSettings;
import dev.ringfort.server.dev.Layout;
import dev.ringfort.server.node.Server;
import dev.ringfort.server.node.ServerSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ringfort node}. */
@Command(
        name = "node",
        description = "Run one node until it is sent SIGTERM.",
        customSynopsis = "ringfort node --data DIR --listen ADDRESS [OPTIONS]",
        sortOptions = false,
        footer =
                "%nEach option is also a variable (--cluster-name is RINGFORT_CLUSTER_NAME) and a key of the --config"
                        + " file (cluster-name). The command line comes first, then the variable, then the file."
                        + " RINGFORT_SUPERUSER and RINGFORT_SUPERUSER_PASSWORD give a cluster its first role, which turns logins on.")
final class NodeCommand implements Runnable {
    private static final List<String> KEYS = List.of(
            "data",
            "listen",
            "seeds",
            "credentials",
            "datacenter",
            "rack",
            "cluster-name",
            "memory",
            "replace",
            "stream-throughput",
            "also-loopback",
            "await-enrollment",
            "await-restore",
            "instance",
            "log-level",
            "log-format",
            "slow-query-millis");

    @Option(names = "--data", paramLabel = "DIR", description = "Where the node keeps everything.")
    @Nullable
    String data;

    @Option(names = "--listen", paramLabel = "ADDRESS", description = "This machine's address, for every port.")
    @Nullable
    String listen;

    @Option(
            names = "--seeds",
            paramLabel = "A,B",
            description = "Nodes of the cluster to join. Without any, an empty node founds a cluster.")
    @Nullable
    String seeds;

    @Mixin
    SecurityOptions securityOptions = new SecurityOptions();

    @Option(names = "--datacenter", paramLabel = "NAME", description = "Default: as before, or datacenter1.")
    @Nullable
    String datacenter;

    @Option(names = "--rack", paramLabel = "NAME", description = "Default: as before, or rack1.")
    @Nullable
    String rack;

    @Option(names = "--cluster-name", paramLabel = "NAME", description = "For a new cluster. Default: Ringfort.")
    @Nullable
    String clusterName;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            description = "All that the process may take, such as 512Mi or 4Gi."
                    + " Default: the container's limit, or a quarter of the machine's.")
    @Nullable
    String memory;

    @Option(
            names = "--replace",
            paramLabel = "HOST_ID",
            description = "For a new node: take the place of this member, whose data is gone for good.")
    @Nullable
    String replace;

    @Option(
            names = "--stream-throughput",
            paramLabel = "SIZE",
            description = "The most that it sends to new replicas in a second; 0 for no limit. Default: 100Mi.")
    @Nullable
    String streamThroughput;

    @Option(names = "--also-loopback", description = "Open every port on 127.0.0.1 as well.")
    @Nullable
    Boolean alsoLoopback;

    @Option(names = "--await-enrollment", description = "While empty, wait to be told a cluster through the admin API.")
    @Nullable
    Boolean awaitEnrollment;

    @Option(
            names = "--await-restore",
            description = "While the cluster has no tables, refuse clients until a backup is restored.")
    @Nullable
    Boolean awaitRestore;

    @Option(
            names = "--instance",
            paramLabel = "NAME",
            description = "A name for this process, which the admin API repeats.")
    @Nullable
    String instance;

    @Option(names = "--log-level", paramLabel = "LEVEL", description = "error, warn, info (default), debug or trace.")
    @Nullable
    String logLevel;

    @Option(names = "--log-format", paramLabel = "FORMAT", description = "text (default) or json.")
    @Nullable
    String logFormat;

    @Option(
            names = "--slow-query-millis",
            paramLabel = "N",
            description = "Log statements that take this long; 0 for none. Default: 500.")
    @Nullable
    String slowQueryMillis;

    @Option(names = "--config", paramLabel = "FILE", description = "A YAML file with any of the options above.")
    @Nullable
    String config;

    private final Surroundings surroundings;

    NodeCommand(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    @Override
    public void run() {
        ServerSettings settings = settings();
        Memory budget = memory();
        Path folder = settings.node().folder();
        if (Layout.storedIn(folder).isPresent()) {
            throw new StartupException(folder + " holds a whole local cluster; start it with ringfort dev --data.");
        }
        surroundings
                .logLevel()
                .accept(sources().find("log-level", logLevel, Parse::logLevel).orElse(Level.INFO));
        sources().find("log-format", logFormat, LogFormat::parse).ifPresent(surroundings.logFormat());
        CompletableFuture<Void> stop = surroundings.stopSignal().get();
        try (Server server = Server.start(settings)) {
            budget.log();
            CompletableFuture.anyOf(stop, server.joined()).join();
            if (!stop.isDone()) {
                server.serve();
                if (CompletableFuture.anyOf(stop, server.node().retired()).join() instanceof String notice
                        && server.node().state() != Node.State.LEFT) {
                    throw new StartupException(notice);
                }
                // A node that has left stays up, so that whoever waits for that can see it.
                stop.join();
            }
        }
    }

    ServerSettings settings() {
        Sources sources = sources();
        var node = new NodeSettings(
                sources.require("data", data, Parse::path),
                sources.find("cluster-name", clusterName, Parse::name).orElse(Server.DEFAULT_CLUSTER_NAME),
                sources.find("datacenter", datacenter, Parse::name).orElse(null),
                sources.find("rack", rack, Parse::name).orElse(null),
                sources.find("seeds", seeds, Parse::hosts).orElse(List.of()),
                flag(sources, "await-enrollment", awaitEnrollment),
                sources.find("replace", replace, Parse::member).orElse(null),
                sources.find("stream-throughput", streamThroughput, Parse::throughput)
                        .orElse(NodeSettings.DEFAULT_STREAM_BYTES_PER_SECOND),
                memory().store(1));
        return new ServerSettings(
                "node",
                sources.find("instance", instance, Parse::name).orElse(null),
                sources.require("listen", listen, Parse::listenAddress),
                flag(sources, "also-loopback", alsoLoopback),
                Runtime.getRuntime().availableProcessors(),
                sources.find("slow-query-millis", slowQueryMillis, Parse::millis)
                        .orElse(ServerSettings.DEFAULT_SLOW_QUERY),
                flag(sources, "await-restore", awaitRestore),
                securityOptions.security(sources),
                node);
    }

    Memory memory() {
        return sources()
                .find("memory", memory, Memory::parse)
                .orElseGet(Memory::forNode)
                .withTls(securityOptions.folder(sources()).isPresent());
    }

    private Sources sources() {
        Optional<Path> file = new Sources(surroundings.variables(), null).find("config", config, Parse::path);
        return new Sources(
                surroundings.variables(),
                file.map(path -> new ConfigFile(path, KEYS)).orElse(null));
    }

    private static boolean flag(Sources sources, String name, @Nullable Boolean typed) {
        return sources.find(name, typed == null ? null : typed.toString(), Parse::flag)
                .orElse(false);
    }
}
