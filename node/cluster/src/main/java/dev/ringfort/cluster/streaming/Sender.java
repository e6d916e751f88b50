package dev.ringfort.cluster.streaming;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.metadatalog.MetadataExchange;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Ports;
import dev.ringfort.storage.store.Parcel;
import dev.ringfort.storage.store.Transfers;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** An old replica's side of streaming. Safe on any thread. */
public final class Sender {
    private record Open(long id, Epoch placement, Parcel parcel) {}

    private final Transfers transfers;
    private final LocalMetadata local;
    private final Ports ports;
    private final Map<HostId, Open> byReceiver = new TreeMap<>();
    private long bytesPerSecond;
    private long notBefore;
    private long sentBytes;

    /** @param bytesPerSecond for all receivers together; zero for no limit */
    public Sender(Transfers transfers, LocalMetadata local, Ports ports, long bytesPerSecond) {
        this.transfers = transfers;
        this.local = local;
        this.ports = ports;
        this.bytesPerSecond = bytesPerSecond;
        this.notBefore = ports.clock().nanos();
    }

    public void answerOn(Switchboard switchboard, MetadataExchange exchange) {
        switchboard.handle(
                Calls.ESTIMATE,
                (all, _) -> completedFuture(all.stream()
                        .mapToLong(wanted -> transfers.bytesIn(wanted.table(), wanted.tokens()))
                        .sum()));
        switchboard.handle(
                Calls.PACK,
                (pack, loop) -> exchange.catchUp(pack.receiver(), loop)
                        .thenCompose(_ -> transfers.pack(
                                pack.wanted().table(), pack.wanted().tokens()))
                        .thenApply(parcel -> keep(pack.receiver(), parcel))
                        .whenCompleteAsync((_, _) -> {}, loop));
        switchboard.handle(Calls.CRATE, (crate, loop) -> send(crate, loop).whenCompleteAsync((_, _) -> {}, loop));
    }

    public synchronized long sentBytes() {
        return sentBytes;
    }

    public synchronized long limit() {
        return bytesPerSecond;
    }

    public synchronized void limit(long next) {
        bytesPerSecond = next;
        notBefore = ports.clock().nanos();
    }

    /** Lets go of the files that were packed under another placement. */
    public synchronized void followPlacement() {
        byReceiver.values().removeIf(open -> {
            boolean outdated =
                    !open.placement().equals(local.placement().metadata().placementEpoch());
            if (outdated) {
                open.parcel().close();
            }
            return outdated;
        });
    }

    /** The placement is checked after the packing, because a later one may have had the range dropped meanwhile. */
    private synchronized Calls.Packed keep(Stamp receiver, Parcel parcel) {
        Epoch placement = local.placement().metadata().placementEpoch();
        if (receiver.epoch().isBefore(placement)) {
            parcel.close();
            throw CallException.refused("the move has changed");
        }
        var open = new Open(ports.random().nextLong(), placement, parcel);
        Optional.ofNullable(byReceiver.put(receiver.holder(), open))
                .ifPresent(earlier -> earlier.parcel().close());
        return new Calls.Packed(open.id(), parcel.list());
    }

    /** A crate waits for its turn before it is read, so that it takes no memory meanwhile. */
    private synchronized CompletableFuture<Bytes> send(Calls.Crate crate, Loop loop) {
        Optional<Parcel> found = byReceiver.values().stream()
                .filter(open -> open.id() == crate.parcel())
                .map(Open::parcel)
                .findAny();
        if (found.isEmpty()) {
            return failedFuture(CallException.refused("the sender no longer has the parcel"));
        }
        Parcel parcel = found.get();
        sentBytes += parcel.bytesOf(crate.number());
        long now = ports.clock().nanos();
        long wait = Math.max(0, notBefore - now);
        if (bytesPerSecond > 0) {
            notBefore = now + wait + TimeUnit.SECONDS.toNanos(parcel.bytesOf(crate.number())) / bytesPerSecond;
        }
        return (wait == 0 ? Futures.done() : Futures.after(Duration.ofNanos(wait), loop))
                .thenCompose(_ -> parcel.crate(crate.number()));
    }
}
