package dev.ringfort.operator.cluster;

import dev.ringfort.operator.ledger.Ledger.Seat;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.resource.Storage;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Grows claims, and deletes those that are known to hold nothing of use. The claims come first and the StatefulSet's
 * template follows them, so a size that cannot be had never reaches a new node.
 */
record Volumes(Desired desired, Observed observed) {

    Stream<Step.Action> discards(Provisioning provisioning) {
        return observed.claims()
                .filter(claim -> !claim.deleting())
                .filter(claim -> observed.seat(claim.slot())
                        .filter(Seat::hasDeparted)
                        .map(seat -> claim.uid().equals(seat.leavingClaim()))
                        .orElseGet(() -> neverUsed(claim, provisioning) || fromOldTemplate(claim)))
                .map(desired::discard);
    }

    /**
     * One claim of a datacenter at a time, so that a class which cannot grow is one refusal and not many. A
     * StatefulSet is given up only once the API server has accepted the pods' settings, or it could not be made again.
     */
    Stream<Step.Action> growth(Provisioning provisioning) {
        return desired.datacenters()
                .flatMap(datacenter -> resize(datacenter)
                        .or(() -> observed.workload(datacenter)
                                .filter(workload ->
                                        !workload.deleting() && provisioning.upToDate(workload) && outdated(workload))
                                .map(Step.Recreate::new))
                        .stream());
    }

    Stream<Finding> findings() {
        return desired.datacenters()
                .flatMap(datacenter -> Stream.concat(otherClass(datacenter).stream(), otherSize(datacenter).stream()));
    }

    /** The size that all of a datacenter's volumes have. */
    Quantity size(String datacenter) {
        return inUse(datacenter).stream()
                .map(Claim::size)
                .min(Comparator.naturalOrder())
                .orElseGet(() -> desired.storage(datacenter).quantity());
    }

    boolean growing(String datacenter) {
        return size(datacenter).compareTo(desired.storage(datacenter).quantity()) < 0;
    }

    /** What a datacenter's next claim is to ask for. */
    Storage template(String datacenter) {
        List<Claim> claims = inUse(datacenter);
        return observed.workload(datacenter)
                .map(Workload::storage)
                .orElseGet(() -> claims.isEmpty()
                        ? desired.storage(datacenter)
                        : new Storage(
                                size(datacenter).toString(),
                                claims.getFirst().storage().storageClassName()));
    }

    /** A request that could not be met may also be lowered, as long as it stays above what the volume has. */
    private Optional<Step.Action> resize(String datacenter) {
        Quantity wanted = desired.storage(datacenter).quantity();
        return inUse(datacenter).stream()
                .filter(claim -> claim.size().compareTo(wanted) < 0)
                .filter(claim -> claim.storage().quantity().compareTo(wanted) != 0)
                .findFirst()
                .map(claim -> new Step.Resize(desired.names().claim(claim.slot()), claim.uid(), wanted));
    }

    /** Sizes are compared by value, since the API server respells them: 1024Mi comes back as 1Gi. */
    private boolean outdated(Workload workload) {
        String datacenter = workload.datacenter();
        Storage wanted = desired.storage(datacenter);
        if (workload.storage().quantity().compareTo(wanted.quantity()) != 0) {
            return size(datacenter).compareTo(wanted.quantity()) == 0;
        }
        return inUse(datacenter).isEmpty()
                && !Objects.equals(workload.storage().storageClassName(), wanted.storageClassName());
    }

    /** It belongs to a pod that is about to go, and whose node was never enrolled. */
    private boolean neverUsed(Claim claim, Provisioning provisioning) {
        String datacenter = claim.slot().datacenter();
        return !desired.wants(claim.slot())
                && claim.slot().ordinal() >= provisioning.occupied(datacenter)
                && observed.accountedFor(datacenter)
                && (!claim.bound() || observed.answersEmpty(claim.slot()));
    }

    /** It never got a volume, and the StatefulSet that asked for one is being replaced. */
    private boolean fromOldTemplate(Claim claim) {
        return !claim.bound()
                && observed.workload(claim.slot().datacenter()).isEmpty()
                && observed.pod(claim.slot()).isPresent();
    }

    /** Naming no class asks for no change, and neither does naming the default one that the claims were given. */
    private Optional<Finding> otherClass(String datacenter) {
        String wanted = desired.storage(datacenter).storageClassName();
        List<Claim> claims = inUse(datacenter);
        return wanted == null
                        || claims.stream()
                                .anyMatch(claim -> wanted.equals(claim.storage().storageClassName()))
                ? Optional.empty()
                : claims.stream()
                        .findFirst()
                        .map(claim -> Reason.STORAGE_CHANGE_REFUSED.because(
                                "Datacenter %s has volumes of class '%s', which cannot become '%s'. Set storageClassName back; to change it, move to a new datacenter.",
                                datacenter, Objects.toString(claim.storage().storageClassName(), ""), wanted));
    }

    private Optional<Finding> otherSize(String datacenter) {
        Quantity wanted = desired.storage(datacenter).quantity();
        if (size(datacenter).compareTo(wanted) > 0) {
            return Optional.of(Reason.STORAGE_CHANGE_REFUSED.because(
                    "Datacenter %s has volumes of %s, which cannot shrink to %s. Set storage.size back; for smaller ones, move to a new datacenter.",
                    datacenter, size(datacenter), wanted));
        }
        List<Claim> claims = inUse(datacenter);
        long grown = claims.stream()
                .filter(claim -> claim.size().compareTo(wanted) >= 0)
                .count();
        return Optional.of(Reason.VOLUME_GROWING.because(
                        "In datacenter %s, %d of %d volumes have grown to %s; the claims' events tell of the others.",
                        datacenter, grown, claims.size(), wanted))
                .filter(_ -> growing(datacenter));
    }

    /** One that is on its way out, or that is only left over, has no say. */
    private List<Claim> inUse(String datacenter) {
        return observed.claims(datacenter)
                .filter(claim -> claim.bound() && !claim.deleting())
                .filter(claim -> observed.seat(claim.slot())
                        .map(seat -> !seat.hasDeparted())
                        .orElseGet(() -> desired.wants(claim.slot())))
                .toList();
    }
}
