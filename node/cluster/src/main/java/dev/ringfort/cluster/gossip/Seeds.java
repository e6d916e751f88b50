package dev.ringfort.cluster.gossip;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.Probe;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Network;
import dev.ringfort.core.port.Ports;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Finds out who is behind the names that a node was given. Only the control loop may touch it. */
public record Seeds(List<String> names, HostId self, Ports ports) {
    /** Every address of the names, looked up afresh. Completes on the control loop. */
    public CompletableFuture<List<InetAddress>> resolve() {
        return CompletableFuture.supplyAsync(this::lookUp, ports.scheduler().io())
                .whenCompleteAsync((_, _) -> {}, ports.scheduler().controlLoop());
    }

    /** Asks at each address but this node's own, and tells {@code found} of each enrolled node as it answers. */
    public CompletableFuture<Void> probe(Consumer<Probe.Found> found) {
        Network network = ports.network();
        return resolve()
                .thenCompose(addresses -> Futures.all(addresses.stream()
                        .filter(address -> !address.equals(network.address()))
                        .map(address -> Probe.ask(network, ports.scheduler().controlLoop(), self, address)
                                .thenAccept(answer -> answer.ifPresent(found)))
                        .toList()));
    }

    private List<InetAddress> lookUp() {
        return names.stream()
                .flatMap(name -> ports.network().resolve(name).stream())
                .distinct()
                .toList();
    }
}
