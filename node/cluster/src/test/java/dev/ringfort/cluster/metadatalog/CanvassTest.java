package dev.ringfort.cluster.metadatalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.metadata.Lineage;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.Standing;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class CanvassTest {
    private static final HostId A = new HostId(new UUID(0, 1));
    private static final HostId B = new HostId(new UUID(0, 2));
    private static final HostId C = new HostId(new UUID(0, 3));
    private static final HostId D = new HostId(new UUID(0, 4));
    private static final Metadata FIRST = Metadata.first(
            new ClusterId(new UUID(1, 1)),
            "test",
            new Member(A, new Location("east", "a"), Member.State.NORMAL, List.of()));
    private static final Metadata WINNER = FIRST.succeeding(FIRST, 1);
    private static final Metadata LOSER = FIRST.succeeding(FIRST, 2);

    @Test
    void anOfferInALogNeverBeatsTheOneThatWasAdoptedInItsPlace() {
        var canvass = new Canvass(
                List.of(voter(A, LOSER, A, C, D), new Testimony(B, 0, WINNER, null, false, List.of(), List.of())));

        assertThat(canvass.newest()).isEqualTo(new Canvass.Copy(B, WINNER));
    }

    @Test
    void aNodeThatAdoptedAnotherOfferForTheBasesEpochCannotFollow() {
        Lineage recovered = new Canvass(List.of(voter(A, LOSER, A, C, D)))
                .newest()
                .metadata()
                .recovered(2, 7, List.of(A), List.of())
                .lineage();

        assertThat(Standing.of(WINNER, false).barTo(recovered, B)).contains(Standing.Bar.DIVERGED);
        assertThat(Standing.of(FIRST, false).barTo(recovered, B)).isEmpty();
    }

    @Test
    void aFormerVoterThatHasNotHeardOfItsRemovalMakesNoQuorum() {
        assertThat(new Canvass(List.of(voter(A, FIRST, A, B, C), voter(B, FIRST, B, C, D))).quorum())
                .isEmpty();
        assertThat(new Canvass(List.of(voter(A, FIRST, A, B, C), voter(B, FIRST, A, B, C))).quorum())
                .containsExactly(A, B);
    }

    private static Testimony voter(HostId id, Metadata logged, HostId... voters) {
        return new Testimony(id, 0, FIRST, logged, true, List.of(voters), List.of());
    }
}
