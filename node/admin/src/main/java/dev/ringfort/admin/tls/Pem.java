package dev.ringfort.admin.tls;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;

/** The certificates and keys in one PEM file. What is wrong with it is a {@link CredentialsException} that names it. */
final class Pem {
    private final String name;
    private final List<X509Certificate> certificates = new ArrayList<>();
    private final List<PrivateKey> keys = new ArrayList<>();

    Pem(Map<String, String> files, String name) {
        this.name = name;
        String text = files.get(name);
        if (text == null) {
            throw new CredentialsException(name + " is missing");
        }
        // The parser would silently pass over a first block behind a byte order mark, and over any that is indented.
        String plain = text.replace("\uFEFF", "").lines().map(String::strip).collect(Collectors.joining("\n"));
        try (var parser = new PEMParser(new StringReader(plain))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                take(block);
            }
        } catch (IOException | CertificateException | IllegalArgumentException | IllegalStateException e) {
            throw new CredentialsException(name + " is damaged, or is not PEM", e);
        }
    }

    static String of(List<X509Certificate> certificates) {
        return write(out -> {
            for (X509Certificate certificate : certificates) {
                out.writeObject(certificate);
            }
        });
    }

    static String of(PrivateKey key) {
        return write(out -> out.writeObject(new JcaPKCS8Generator(key, null)));
    }

    /** At least one, in the file's order. */
    List<X509Certificate> certificates() {
        if (certificates.isEmpty()) {
            throw new CredentialsException(name + " holds no certificate in PEM");
        }
        return List.copyOf(certificates);
    }

    PrivateKey key() {
        if (keys.size() != 1) {
            throw new CredentialsException(name + " must hold one private key in PEM, without a passphrase");
        }
        return keys.getFirst();
    }

    private void take(Object block) throws IOException, CertificateException {
        switch (block) {
            case X509CertificateHolder certificate ->
                certificates.add(new JcaX509CertificateConverter().getCertificate(certificate));
            case PrivateKeyInfo key -> keys.add(new JcaPEMKeyConverter().getPrivateKey(key));
            case PEMKeyPair pair -> take(pair.getPrivateKeyInfo());
            default -> {} // Such as the parameters that OpenSSL writes before a key.
        }
    }

    private interface Content {
        void writeTo(JcaPEMWriter out) throws IOException;
    }

    private static String write(Content content) {
        var text = new StringWriter();
        try (var out = new JcaPEMWriter(text)) {
            content.writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }
}
