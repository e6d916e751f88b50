package dev.ringfort.cluster.metadatalog;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Metadata;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What follows from the testimonies of all the nodes that a recovery reached. At least one has metadata. */
record Canvass(List<Testimony> testimonies) {
    record Copy(HostId holder, Metadata metadata) {}

    List<HostId> survivors() {
        return testimonies.stream().map(Testimony::from).sorted().toList();
    }

    /** The newest version that any node has adopted, or one built on it in a log, which may have been acknowledged. */
    Copy newest() {
        Copy adopted = newestOf(copies(Testimony::copy));
        return newestOf(Stream.concat(
                Stream.of(adopted),
                copies(Testimony::logged).filter(copy -> copy.metadata().isBuiltOn(adopted.metadata()))));
    }

    /** Above every generation that any of these nodes is in, or may yet hear of from an earlier attempt. */
    int nextGeneration() {
        return 1 + Math.max(newest().metadata().epoch().generation(), highestClaim());
    }

    int highestClaim() {
        return testimonies.stream().mapToInt(Testimony::claimed).max().orElseThrow();
    }

    /** Voters that answered, know each other as voters, and are a majority. None if the quorum is lost. */
    List<HostId> quorum() {
        List<Testimony> voters = current().filter(Testimony::votes).toList();
        for (Testimony voter : voters) {
            List<HostId> fellows = voters.stream()
                    .filter(other -> voter.voters().contains(other.from())
                            && other.voters().contains(voter.from()))
                    .map(Testimony::from)
                    .toList();
            if (fellows.size() > voter.voters().size() / 2) {
                return fellows;
            }
        }
        return List.of();
    }

    /** A voter's own log is believed before hearsay, which may be old. */
    List<HostId> lostVoters() {
        boolean firstHand = current().anyMatch(Testimony::votes);
        return absent(current().filter(each -> each.votes() || !firstHand).map(Testimony::voters));
    }

    /** Nodes that answer a survivor but did not answer the recovery, and so are not lost. */
    List<HostId> outOfReach() {
        return absent(testimonies.stream().map(Testimony::sees));
    }

    private List<HostId> absent(Stream<List<HostId>> named) {
        List<HostId> survivors = survivors();
        return named.flatMap(List::stream)
                .filter(node -> !survivors.contains(node))
                .distinct()
                .sorted()
                .toList();
    }

    /** Those from the newest generation. */
    private Stream<Testimony> current() {
        long generation = newest().metadata().lineage().id();
        return testimonies.stream()
                .filter(each -> each.copy() != null && each.copy().lineage().id() == generation);
    }

    private Stream<Copy> copies(Function<Testimony, @Nullable Metadata> kind) {
        return testimonies.stream()
                .flatMap(each -> Stream.ofNullable(kind.apply(each)).map(metadata -> new Copy(each.from(), metadata)));
    }

    private static Copy newestOf(Stream<Copy> copies) {
        return copies.reduce((best, next) -> next.metadata().heading().supersedes(best.metadata()) ? next : best)
                .orElseThrow();
    }
}
