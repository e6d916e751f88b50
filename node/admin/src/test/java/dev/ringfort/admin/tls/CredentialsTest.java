package dev.ringfort.admin.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.security.auth.x500.X500Principal;
import org.junit.jupiter.api.Test;

class CredentialsTest {
    private static final InetAddress HERE = InetAddress.ofLiteral("127.0.0.9");
    private static final Duration YEAR = Duration.ofDays(365);

    private final Instant now = Instant.now();
    private final Authority authority = Authority.create(now);
    private final Credentials nodes = issuedBy(authority);

    @Test
    void nodesOfOneClusterAcceptEachOtherAndNoNodeOfAnother() throws Exception {
        assertThat(link(nodes, Credentials.parse(nodes.files()))).isTrue();
        assertThat(link(nodes, issuedBy(Authority.create(now)))).isFalse();
    }

    @Test
    void aClientKnowsANodeByItsAddressOrItsNamesAndByNoOther() throws Exception {
        for (String host : List.of("127.0.0.9", "127.0.0.1", "localhost", "one.db.example")) {
            assertThat(visit(nodes.trust(), host, nodes)).as(host).isTrue();
        }
        assertThat(visit(nodes.trust(), "127.0.0.10", nodes)).isFalse();
        assertThat(visit(nodes.trust(), "other.example", nodes)).isFalse();
        assertThat(visit(Authority.create(now).trust(), "127.0.0.9", nodes)).isFalse();
    }

    @Test
    void aCertificateFromTheSameAuthorityIsNoNodesEvenWithANodesName() throws Exception {
        for (String subject : List.of("CN=application", "CN=Ringfort node", "CN=Ringfort nodes")) {
            assertThat(link(nodes, leaf(subject, Signer.newKeys()))).as(subject).isFalse();
        }
    }

    @Test
    void anyUsersCertificateServesAsItIsAndAdmitsOnlyItsOwnSubject() throws Exception {
        Credentials own = leaf("CN=db", KeyPairGenerator.getInstance("RSA").generateKeyPair());

        assertThat(link(Credentials.parse(own.files()), leaf("CN=db", Signer.newKeys())))
                .isTrue();
        assertThat(link(own, leaf("CN=application", Signer.newKeys()))).isFalse();
    }

    @Test
    void eachAuthorityOverlapsWithTheNextAndWithNoOther() throws Exception {
        Authority second = Authority.parse(authority.successor(now).files());
        Credentials renewed = issuedBy(second);
        Credentials third = issuedBy(second.successor(now));

        assertThat(link(nodes, issuedBy(authority))).isTrue();
        assertThat(link(nodes, renewed)).isTrue();
        assertThat(link(renewed, third)).isTrue();
        assertThat(visit(nodes.trust(), "127.0.0.9", renewed)).isTrue();
        assertThat(visit(renewed.trust(), "127.0.0.9", nodes)).isTrue();
        assertThat(link(nodes, third)).isFalse();
        assertThat(visit(third.trust(), "127.0.0.9", nodes)).isFalse();
    }

    @Test
    void filesAsEditorsSaveThemAreTheSameCredentials() {
        List<UnaryOperator<String>> editors = List.of(
                text -> "\uFEFF" + text,
                text -> text.replace("\n", "\r\n"),
                text -> text.indent(4),
                String::strip,
                text -> "A comment\n" + text + "\n\n");

        for (UnaryOperator<String> editor : editors) {
            Map<String, String> files = new HashMap<>(nodes.files());
            files.replaceAll((_, text) -> editor.apply(text));
            assertThat(Credentials.parse(files).files()).isEqualTo(nodes.files());
        }
    }

    @Test
    void whatIsWrongWithAFileIsNamed() {
        String certificate = nodes.files().get("tls.crt");
        Map<String, String> other = issuedBy(Authority.create(now)).files();

        assertRefused("tls.key", other.get("tls.key"), "not that of the first certificate");
        assertRefused("tls.key", certificate, "tls.key must hold one private key");
        assertRefused("tls.crt", "", "tls.crt holds no certificate");
        assertRefused("tls.crt", certificate.substring(0, 200), "tls.crt is damaged");
        assertRefused("tls.crt", certificate.replace('A', '!'), "tls.crt is damaged");
        assertRefused("ca.crt", null, "ca.crt is missing");
        assertRefused("ca.crt", other.get("ca.crt"), "must lead to ca.crt");
        assertThatThrownBy(() -> authority
                        .issue(List.of(), YEAR, now.minus(YEAR.multipliedBy(2)))
                        .context(List.of()))
                .hasMessageContaining("which holds from");
    }

    private void assertRefused(String file, String text, String words) {
        Map<String, String> files = new HashMap<>(nodes.files());
        files.put(file, text);
        assertThatThrownBy(() -> Credentials.parse(files).context(List.of()))
                .isInstanceOf(CredentialsException.class)
                .hasMessageContaining(words);
    }

    private Credentials issuedBy(Authority issuer) {
        return issuer.issue(List.of("*.db.example"), YEAR, now);
    }

    private Credentials leaf(String subject, KeyPair keys) {
        var pem = new Pem(authority.files(), Authority.FILE);
        var draft = new Signer.Draft(
                Signer.Purpose.NODE,
                new X500Principal(subject),
                keys.getPublic(),
                now.minus(YEAR),
                now.plus(YEAR),
                List.of(),
                List.of());
        return new Credentials(
                authority.trust(),
                List.of(new Signer(pem.certificates().getFirst(), pem.key()).sign(draft)),
                keys.getPrivate());
    }

    /** Whether the two get a link, which must be the same whoever calls. */
    private static boolean link(Credentials one, Credentials other) {
        SSLContext first = one.context(List.of(HERE));
        SSLContext second = other.context(List.of(HERE));
        boolean called = shakeHands(second.createSSLEngine(), first.createSSLEngine(), true);
        assertThat(shakeHands(first.createSSLEngine(), second.createSSLEngine(), true))
                .isEqualTo(called);
        return called;
    }

    private static boolean visit(Trust trust, String host, Credentials node) {
        SSLEngine client = trust.context().createSSLEngine(host, 9042);
        SSLParameters parameters = client.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        client.setSSLParameters(parameters);
        return shakeHands(client, node.context(List.of(HERE)).createSSLEngine(), false);
    }

    private static boolean shakeHands(SSLEngine client, SSLEngine server, boolean mutual) {
        client.setUseClientMode(true);
        server.setUseClientMode(false);
        server.setNeedClientAuth(mutual);
        ByteBuffer up = ByteBuffer.allocate(1 << 17);
        ByteBuffer down = ByteBuffer.allocate(1 << 17);
        try {
            for (int turn = 0; turn < 30; turn++) {
                step(client, down, up);
                step(server, up, down);
            }
        } catch (SSLException refused) {
            return false;
        }
        return Stream.of(client, server)
                .allMatch(end -> end.getSession().getProtocol().equals("TLSv1.3"));
    }

    private static void step(SSLEngine engine, ByteBuffer in, ByteBuffer out) throws SSLException {
        engine.wrap(ByteBuffer.allocate(0), out);
        engine.unwrap(in.flip(), ByteBuffer.allocate(1 << 15));
        in.compact();
        Optional.ofNullable(engine.getDelegatedTask()).ifPresent(Runnable::run);
    }
}
