package dev.ringfort.admin.tls;

import java.security.KeyPair;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;

/**
 * The root of one cluster's certificates. Nodes never see its key.
 *
 * <p>A successor takes over in one step, which nodes and clients may learn of in any order. Whoever has the new
 * certificates still trusts the predecessor; and the predecessor has signed the successor's key, so whoever has the old
 * ones accepts the new. The successor after that ends the overlap.
 */
public final class Authority {
    /** Its key, its certificate, and perhaps its predecessor's and the link between them. One file changes at once. */
    public static final String FILE = "authority.pem";

    public static final Duration LIFE = Duration.ofDays(3650);

    private static final Duration CLOCK_SKEW = Duration.ofDays(1);
    private static final X500Principal NODES = new X500Principal("CN=Ringfort nodes");

    private record Overlap(X509Certificate predecessor, X509Certificate link) {}

    private final Signer root;
    private final Optional<Overlap> overlap;

    private Authority(Signer root, Optional<Overlap> overlap) {
        this.root = root;
        this.overlap = overlap;
    }

    public static Authority create(Instant now) {
        KeyPair keys = Signer.newKeys();
        var name = new X500Principal("CN=Ringfort authority " + UUID.randomUUID());
        return new Authority(
                Signer.selfSigned(rootDraft(name, keys.getPublic(), now, now.plus(LIFE)), keys.getPrivate()),
                Optional.empty());
    }

    /** Throws a {@link CredentialsException}. */
    public static Authority parse(Map<String, String> files) {
        var pem = new Pem(files, FILE);
        List<X509Certificate> found = pem.certificates();
        return new Authority(
                new Signer(found.getFirst(), pem.key()),
                found.size() < 3 ? Optional.empty() : Optional.of(new Overlap(found.get(1), found.get(2))));
    }

    public Map<String, String> files() {
        List<X509Certificate> all = new ArrayList<>(trust().authorities());
        overlap.ifPresent(each -> all.add(each.link()));
        return Map.of(FILE, Pem.of(root.key()) + Pem.of(all), Trust.FILE, trust().text());
    }

    public Trust trust() {
        return new Trust(
                Stream.concat(Stream.of(root.certificate()), overlap.stream().map(Overlap::predecessor))
                        .toList());
    }

    public Validity validity() {
        return Validity.of(root.certificate());
    }

    public Authority successor(Instant now) {
        Signer next = create(now).root;
        Instant end = validity().until();
        if (!now.isBefore(end)) {
            return new Authority(next, Optional.empty());
        }
        X509Certificate link = root.sign(rootDraft(
                next.certificate().getSubjectX500Principal(), next.certificate().getPublicKey(), now, end));
        return new Authority(next, Optional.of(new Overlap(root.certificate(), link)));
    }

    /**
     * What every node of the cluster gets. They end no later than the authority.
     *
     * @param hosts the DNS names and addresses by which clients may know a node, beside its own address
     */
    public Credentials issue(List<String> hosts, Duration life, Instant now) {
        KeyPair keys = Signer.newKeys();
        Instant until = Collections.min(List.of(now.plus(life), validity().until()));
        X509Certificate issuer = root.sign(new Signer.Draft(
                Signer.Purpose.ISSUER, NODES, keys.getPublic(), now.minus(CLOCK_SKEW), until, hosts, List.of()));
        return new Credentials(
                trust(),
                Stream.concat(Stream.of(issuer), overlap.stream().map(Overlap::link))
                        .toList(),
                keys.getPrivate());
    }

    private static Signer.Draft rootDraft(X500Principal name, PublicKey key, Instant now, Instant until) {
        return new Signer.Draft(
                Signer.Purpose.AUTHORITY, name, key, now.minus(CLOCK_SKEW), until, List.of(), List.of());
    }
}
