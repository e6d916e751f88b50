package dev.ringfort.cluster.movement;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.port.Futures;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets this node admitted and, when its turn comes, begins the move that makes it a full member. One that replaces another
 * need not wait. Only the control loop may touch it.
 */
final class Joining {
    private static final Logger LOG = LoggerFactory.getLogger(Joining.class);
    private static final Duration PAUSE = Duration.ofMillis(50);

    private final Site site;
    private final HostId self;
    private final @Nullable HostId replaces;
    private final CompletableFuture<Void> joined = new CompletableFuture<>();

    Joining(Site site, @Nullable HostId replaces) {
        this.site = site;
        this.self = site.self();
        this.replaces = replaces;
    }

    /** Called once the node has metadata. Completes when it is a full member, at once if it already is. */
    CompletableFuture<Void> run() {
        if (site.metadata().move() != null && !site.metadata().hasTokens(self)) {
            LOG.info("Other data is moving, so joining may have to wait");
        }
        advance();
        return joined;
    }

    private void advance() {
        Metadata seen = site.metadata();
        Member member = seen.members().get(self);
        if (seen.hasDeparted(self) || seen.hasHandedOver(self)) {
            return;
        }
        if (seen.isFullMember(self)) {
            joined.complete(null);
        } else if (member == null) {
            advanceAfter(site.log().change(metadata -> MemberSteps.admit(metadata, self, site.location())));
        } else if (member.state() != Member.State.WAITING) {
            pause();
        } else if (replaces != null && MemberSteps.isReplaceable(seen, replaces)) {
            replace(replaces);
        } else if (seen.move() == null) {
            begin((metadata, emptiedAt) ->
                    MemberSteps.join(metadata, emptiedAt, self, site.ports().random()));
        } else {
            pause();
        }
    }

    private void replace(HostId old) {
        if (site.isUp(old)) {
            pause();
        } else {
            begin((metadata, emptiedAt) -> MemberSteps.replace(metadata, emptiedAt, self, old));
        }
    }

    /** What an earlier attempt left here goes first: the tombstones that hide it may have been purged since. */
    private void begin(BiFunction<Metadata, Epoch, Metadata> step) {
        advanceAfter(site.cleanUp()
                .thenCompose(emptied -> site.log()
                        .change(metadata ->
                                step.apply(metadata, emptied.metadata().placementEpoch()))));
    }

    private void advanceAfter(CompletableFuture<Boolean> change) {
        Futures.then(
                change, changed -> site.control().schedule(changed ? Duration.ZERO : PAUSE, this::advance), failure -> {
                    LOG.info("Waiting to join: {}", failure.getMessage());
                    pause();
                });
    }

    private void pause() {
        site.control().schedule(PAUSE, this::advance);
    }
}
