package dev.ringfort.operator.manifest;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The names of one cluster's objects.
 *
 * <p>Each is a valid Service name, the strictest kind. Making a user's name fit loses case, punctuation and length, and
 * joining two loses the boundary between them, so such a name ends in a digest of the originals. A name without a digest
 * ends in a word that no digest spells.
 */
public record Names(String cluster) {
    /** A StatefulSet's name, with eleven characters more, must fit a label of its pods. */
    private static final int MAX_LENGTH = 52;

    static final String VOLUME = "data";

    /** The headless Service through which nodes find each other. */
    public String peers() {
        return ofCluster("peers");
    }

    /** The Service for clients of any datacenter. */
    public String clients() {
        return ofCluster("cql");
    }

    public String secret() {
        return ofCluster("identity");
    }

    public String authority() {
        return ofCluster("ca");
    }

    public String tls() {
        return ofCluster("tls");
    }

    public String superuser() {
        return ofCluster("superuser");
    }

    public String policy() {
        return ofCluster("nodes");
    }

    /** The DNS names in the nodes' certificates. The wildcards spare them a renewal with each new datacenter. */
    public List<String> hosts(String namespace) {
        Stream<String> qualified = Stream.of("*", "*." + peers(), "*." + clients())
                .flatMap(
                        name -> Stream.of(".svc", ".svc.cluster.local").map(domain -> name + "." + namespace + domain));
        return Stream.concat(Stream.of(clients(), clients() + "." + namespace), qualified)
                .toList();
    }

    /** A datacenter's StatefulSet, Service and disruption budget. */
    public String datacenter(String datacenter) {
        return fitted(cluster + "-" + datacenter, cluster + "/" + datacenter);
    }

    public String pod(Slot slot) {
        return datacenter(slot.datacenter()) + "-" + slot.ordinal();
    }

    public String claim(Slot slot) {
        return VOLUME + "-" + pod(slot);
    }

    /** The slot of a pod or a claim; empty if it has the labels but not a name that the StatefulSet gives. */
    public Optional<Slot> slotOf(HasMetadata podOrClaim) {
        String name = podOrClaim.getMetadata().getName();
        return Labels.datacenter(podOrClaim)
                .filter(dc -> name.matches("(" + VOLUME + "-)?" + datacenter(dc) + "-(0|[1-9][0-9]{0,5})"))
                .map(dc -> new Slot(dc, Integer.parseInt(name.substring(name.lastIndexOf('-') + 1))));
    }

    private String ofCluster(String role) {
        String plain = cluster + "-" + role;
        return plain.length() <= MAX_LENGTH && plain.matches("[a-z][a-z0-9-]*")
                ? plain
                : fitted(plain, cluster + ":" + role);
    }

    private static String fitted(String readable, String identity) {
        String stem =
                readable.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceFirst("^(?=[0-9])", "rf-");
        int room = MAX_LENGTH - Digest.LENGTH - 1;
        return stem.substring(0, Math.min(stem.length(), room)).replaceFirst("-$", "") + "-" + Digest.of(identity);
    }
}
