package dev.ringfort.cluster.consensus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.consensus.Council.Health;
import dev.ringfort.cluster.consensus.Council.Learner;
import dev.ringfort.cluster.consensus.Council.Step;
import dev.ringfort.cluster.consensus.Council.Voter;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Node "e1a" is the first of datacenter e, in rack a. The first voter leads; "?" marks a silent node, "!" a lost one. */
class CouncilTest {
    private final Map<HostId, String> names = new HashMap<>();

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a lone node stays                         | e1a           | e1a                       |
            a second and a third node get votes       | e1a           | e1a e2a e3a               | +e3a ^e3a +e2a ^e2a
            a fourth gets none                        | e1a e2a e3a   | e1a e2a e3a e4a           |
            a node that is down is not recruited      | e1a           | e1a e2a?                  |
            a new datacenter gets a vote              | e1a e2a e3a   | e1a e2a e3a w1a           | +w1a -e2a ^w1a
            so does a third                           | e1a e2a w1a   | e1a e2a w1a n1a           | +n1a -e2a ^n1a
            a new rack gets a vote                    | e1a e2a w1a   | e1a e2a e3b w1a           | +e3b -e2a ^e3b
            racks move no vote between datacenters    | e1a e2a w1a   | e1a e2a w1a w2b           |
            a restart moves no vote                   | e1a e2a? w1a  | e1a e2a? e3a w1a          |
            a lost voter is replaced in its datacenter| e1a e2b w1a!  | e1a e2b e3c w1a! w2a      | +w2a -w1a ^w2a
            even at the cost of a rack                | e1a e2b! w1a  | e1a e2b! e3a w1a          | +e3a -e2b ^e3a
            but never from another                    | e1a e2a! w1a  | e1a e2a! w1a w2b          |
            a lost datacenter keeps its vote          | e1a e2a w1a!  | e1a e2a e3b w1a! w2a!     |
            no step costs the live quorum             | e1a e2a e3b?  | e1a e2a e3b? e4c          |
            a former member is replaced               | e1a e2a w1a!  | e1a e2a e3a               | +e3a -w1a ^e3a
            or else just removed                      | e1a e2a e3a   | e1a e2a                   | -e3a
            unless the others need it                 | e1a e2a? e3a  | e1a e2a?                  |
            a leader hands over before it goes        | e1a e2a e3a   | e2a e3a e4a               | +e4a >e2a -e1a ^e4a
            a sole voter finds a successor first      | e1a           | e2a                       | +e2a ^e2a >e2a -e1a
            the last voter never goes                 | e1a           | e2a?                      |
            """)
    void theStepsAre(String behaviour, String voters, String members, String steps) {
        List<String> taken = new ArrayList<>();
        settle(council(voters, Optional.empty(), members), taken);
        assertThat(String.join(" ", taken)).as(behaviour).isEqualTo(steps == null ? "" : steps);
    }

    @Test
    void nothingHappensUntilTheLearnerHasCaughtUp() {
        var behind = Optional.of(new Learner(id("w1a"), false));
        assertThat(council("e1a e2a e3a", behind, "e1a e2a e3a w1a w2a").next()).isEqualTo(new Step.Stay());
    }

    @Test
    void aLearnerThatDiedIsDropped() {
        var behind = Optional.of(new Learner(id("w1a"), false));
        assertThat(council("e1a e2a e3a", behind, "e1a e2a e3a w1a? w2a").next())
                .isEqualTo(new Step.Remove(id("w1a")));
    }

    @Test
    void twoDatacentersEndWithTwoVotersAndOneInWhateverOrderNodesArrive() {
        for (int seed = 0; seed < 200; seed++) {
            List<String> nodes = Arrays.asList("e1a", "e2b", "e3c", "w1a", "w2a", "w3b");
            Collections.shuffle(nodes, new Random(seed));
            Council council = council(nodes.getFirst(), Optional.empty(), nodes.getFirst());
            for (int arrived = 2; arrived <= nodes.size(); arrived++) {
                List<Candidate> members = members(String.join(" ", nodes.subList(0, arrived)));
                council = settle(
                        new Council(council.leader(), council.voters(), Optional.empty(), members), new ArrayList<>());
            }
            List<Location> locations = council.voters().stream()
                    .map(voter -> location(names.get(voter.id())))
                    .toList();
            assertThat(locations)
                    .hasSize(3)
                    .doesNotHaveDuplicates()
                    .extracting(Location::datacenter)
                    .contains("e", "w");
        }
    }

    /** Takes steps until none is left, with learners that catch up at once. */
    private Council settle(Council council, List<String> taken) {
        assertThat(taken).hasSizeLessThan(20);
        assertThat(council.voters()).hasSizeBetween(1, Council.MOST_VOTERS);
        HostId leader = council.leader();
        List<Voter> voters = new ArrayList<>(council.voters());
        Optional<Learner> learner = council.learner();
        switch (council.next()) {
            case Step.Stay() -> {
                return council;
            }
            case Step.Recruit(HostId node) -> {
                taken.add("+" + names.get(node));
                learner = Optional.of(new Learner(node, true));
            }
            case Step.Promote(HostId node) -> {
                taken.add("^" + names.get(node));
                learner = Optional.empty();
                voters.add(new Voter(node, Health.LIVE));
            }
            case Step.Remove(HostId node) -> {
                taken.add("-" + names.get(node));
                learner = learner.filter(present -> !present.id().equals(node));
                voters.removeIf(voter -> voter.id().equals(node));
            }
            case Step.HandOver(HostId node) -> {
                taken.add(">" + names.get(node));
                leader = node;
            }
        }
        return settle(new Council(leader, voters, learner, council.members()), taken);
    }

    private Council council(String voters, Optional<Learner> learner, String members) {
        List<Voter> seated = Stream.of(voters.split(" ", -1))
                .map(name -> new Voter(id(name), health(name)))
                .toList();
        return new Council(seated.getFirst().id(), seated, learner, members(members));
    }

    private List<Candidate> members(String members) {
        return Stream.of(members.split(" ", -1))
                .map(name -> new Candidate(id(name), location(name), health(name) == Health.LIVE, false))
                .toList();
    }

    private HostId id(String marked) {
        String name = marked.substring(0, 3);
        var id = new HostId(new UUID(1, name.hashCode()));
        names.put(id, name);
        return id;
    }

    private static Location location(String name) {
        return new Location(name.substring(0, 1), name.substring(2, 3));
    }

    private static Health health(String name) {
        return name.endsWith("!") ? Health.LOST : name.endsWith("?") ? Health.SILENT : Health.LIVE;
    }
}
