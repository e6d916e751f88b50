package dev.ringfort.admin.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.GeneralName;

/**
 * What makes a process one of a cluster's nodes. All nodes have the same.
 *
 * <p>If the certificate is an issuer's, each node signs one of its own with it, for the address that it has today.
 * Drivers find nodes by address, so only that lets them check whom they have reached. Any other is shown as it is.
 */
public final class Credentials {
    public static final String CERTIFICATE = "tls.crt";
    public static final String KEY = "tls.key";
    public static final List<String> FILES = List.of(Trust.FILE, KEY, CERTIFICATE);

    private static final X500Principal NODE = new X500Principal("CN=Ringfort node");
    private static final char[] NO_PASSWORD = {};

    private final Trust trust;
    private final List<X509Certificate> chain;
    private final Signer own;

    Credentials(Trust trust, List<X509Certificate> chain, PrivateKey key) {
        this.trust = trust;
        this.chain = chain;
        own = new Signer(chain.getFirst(), key);
        if (own.certificate().getSubjectX500Principal().getName().isEmpty()) {
            throw new CredentialsException(
                    CERTIFICATE + " needs a subject, such as a common name: by that nodes know each other");
        }
    }

    /** Throws a {@link CredentialsException}. */
    public static Credentials parse(Map<String, String> files) {
        return new Credentials(
                Trust.parse(files), new Pem(files, CERTIFICATE).certificates(), new Pem(files, KEY).key());
    }

    public Map<String, String> files() {
        return Map.of(Trust.FILE, trust.text(), KEY, Pem.of(own.key()), CERTIFICATE, Pem.of(chain));
    }

    public Trust trust() {
        return trust;
    }

    public Validity validity() {
        return Validity.of(own.certificate());
    }

    /** Differs when the certificates or the authorities do. */
    public String fingerprint() {
        return UUID.nameUUIDFromBytes((trust.text() + Pem.of(chain)).getBytes(UTF_8))
                .toString();
    }

    /** The DNS names and addresses in the certificate. */
    public List<String> hosts() {
        return hostsOf(own.certificate());
    }

    /** The same of files that may be incomplete. */
    public static List<String> hostsIn(Map<String, String> files) {
        return files.containsKey(CERTIFICATE)
                ? hostsOf(new Pem(files, CERTIFICATE).certificates().getFirst())
                : List.of();
    }

    private static List<String> hostsOf(X509Certificate certificate) {
        try {
            return Stream.ofNullable(certificate.getSubjectAlternativeNames())
                    .flatMap(Collection::stream)
                    .filter(name ->
                            List.of(GeneralName.dNSName, GeneralName.iPAddress).contains(name.getFirst()))
                    .map(name -> String.valueOf(name.getLast()))
                    .toList();
        } catch (CertificateParsingException e) {
            throw new CredentialsException("the names in " + CERTIFICATE + " are damaged", e);
        }
    }

    /**
     * Shows a node's certificate, and accepts only a node's.
     *
     * @param addresses where this process listens, beside 127.0.0.1
     * @throws CredentialsException if other nodes would not accept it now, as when it has expired
     */
    public SSLContext context(List<InetAddress> addresses) {
        boolean issues = own.certificate().getBasicConstraints() >= 0;
        Signer shown = issues ? signFor(addresses) : own;
        X509Certificate[] path = Stream.concat(Stream.of(shown.certificate()), chain.stream())
                .distinct()
                .toArray(X509Certificate[]::new);
        try {
            var peers = new NodesOnly(trust.manager(), shown.certificate(), issues);
            peers.checkServerTrusted(path, "UNKNOWN");
            peers.checkClientTrusted(path, "UNKNOWN");
            KeyStore store = Trust.emptyStore();
            store.setKeyEntry("node", shown.key(), NO_PASSWORD, path);
            var keys = KeyManagerFactory.getInstance("SunX509");
            keys.init(store, NO_PASSWORD);
            var context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), new TrustManager[] {peers}, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new CredentialsException(
                    "%s, which holds from %s until %s, must lead to %s and serve for servers and clients: %s"
                            .formatted(
                                    CERTIFICATE, validity().from(), validity().until(), Trust.FILE, Trust.complaint(e)),
                    e);
        }
    }

    private Signer signFor(List<InetAddress> addresses) {
        KeyPair keys = Signer.newKeys();
        var draft = new Signer.Draft(
                Signer.Purpose.NODE,
                NODE,
                keys.getPublic(),
                validity().from(),
                validity().until(),
                Stream.concat(hosts().stream(), Stream.of("localhost")).toList(),
                Stream.concat(addresses.stream(), Stream.of(InetAddress.ofLiteral("127.0.0.1")))
                        .toList());
        return new Signer(own.sign(draft), keys.getPrivate());
    }
}
