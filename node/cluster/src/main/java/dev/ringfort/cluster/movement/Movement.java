package dev.ringfort.cluster.movement;

import dev.ringfort.cluster.gossip.MoveProgress;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.MoveRefusedException;
import dev.ringfort.cluster.streaming.Receiver;
import dev.ringfort.cluster.streaming.Sender;
import dev.ringfort.core.port.Futures;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A node's part in all moves of data. Safe on any thread, unless a method says otherwise. */
public final class Movement {
    /**
     * What holds a node in the cluster once its data has gone. Both are called on the control loop.
     *
     * @param stopServing completes once no client gets an answer any more
     * @param areCut whether the node has neither a vote nor a write that it must still send on
     */
    public record Ties(Supplier<CompletableFuture<?>> stopServing, BooleanSupplier areCut) {}

    private final Site site;
    private final Mover mover;
    private final Leaving leaving;
    private final Sender sender;
    private volatile @Nullable MoveProgress heard;

    /**
     * Waits for the disk.
     *
     * @param copied the file in which it remembers what it has received
     */
    public Movement(Site site, Ties ties, Path copied, long bytesPerSecond) {
        this.site = site;
        mover = new Mover(site);
        leaving = new Leaving(site, ties);
        sender = new Sender(site.store().transfers(), site.local(), site.ports(), bytesPerSecond);
        sender.answerOn(site.switchboard(), site.exchange());
        new Receiver(
                        site.self(),
                        site.carrier(),
                        site.local(),
                        site.peers(),
                        site.store().transfers(),
                        copied,
                        site.ports())
                .answerOn(site.switchboard(), site.exchange());
    }

    /** See {@link Joining#run}. On the control loop. */
    public CompletableFuture<Void> join(@Nullable HostId replaces) {
        return new Joining(site, replaces).run();
    }

    /** Called on the control loop, at the start and whenever the placement changes. */
    public void followPlacement() {
        new Cleanup(site).runUntilDone();
        sender.followPlacement();
        leaving.followPlacement();
        mover.wake();
    }

    /** For this node's heartbeats. On the control loop. */
    public Optional<MoveProgress> ownProgress() {
        Optional<MoveProgress> own = mover.progress();
        own.ifPresent(this::heard);
        return own;
    }

    public void heard(MoveProgress progress) {
        heard = progress;
    }

    /** Of the placement's move, as its driver has last told. */
    public Optional<MoveProgress> progress(Metadata metadata) {
        return Optional.ofNullable(heard).filter(progress -> progress.step().equals(metadata.placementEpoch()));
    }

    public CompletableFuture<Boolean> changeSchemaOrRoles(UnaryOperator<Metadata> change) {
        return new SchemaChanges(site).apply(change);
    }

    /**
     * Has this node hand its data over and leave. Completes once that is under way, or with a {@link MoveRefusedException}.
     *
     * @param force whether to go on though fewer nodes than a replication factor, or too little disk, would be left
     */
    public CompletableFuture<Boolean> decommission(boolean force) {
        return leaving.ask(force);
    }

    /** Takes back the decommission of the members. */
    public CompletableFuture<Boolean> stay(List<HostId> members) {
        return site.log().change(metadata -> MemberSteps.stay(metadata, members));
    }

    /** Shuts out for good members that are down, or have yet to join. The other replicas then make up for their data.
     *
     * @param force whether to go on though they have the only copies of some
     */
    public CompletableFuture<Boolean> remove(List<HostId> members, boolean force) {
        return site.log().change(metadata -> {
            for (HostId member : members) {
                if (site.isUp(member) && !metadata.hasDeparted(member) && holdsData(metadata, member)) {
                    throw MoveRefusedException.because(
                            "Node %s is up. Run `ringfort admin decommission` on it, which keeps every write that it has."
                                    .formatted(member));
                }
            }
            if (!force) {
                Safety.requireOtherCopies(site.placementOf(metadata), members);
            }
            return MemberSteps.lose(metadata, members);
        });
    }

    private static boolean holdsData(Metadata metadata, HostId id) {
        return metadata.isFullMember(id)
                || metadata.readMembers().stream()
                        .anyMatch(member -> member.id().equals(id));
    }

    /** Completes once the space is free of all that moves have taken from this node. */
    public CompletableFuture<?> cleanUp() {
        return site.metadata().isFullMember(site.self()) ? site.cleanUp() : Futures.done();
    }

    /** What this process has sent to new replicas. */
    public long streamedBytes() {
        return sender.sentBytes();
    }

    /** In bytes a second; zero for none. */
    public long streamLimit() {
        return sender.limit();
    }

    public void limitStreaming(long bytesPerSecond) {
        sender.limit(bytesPerSecond);
    }
}
