package dev.ringfort.admin.tls;

import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;
import org.jspecify.annotations.Nullable;

/** A key with its certificate, which signs others. */
record Signer(X509Certificate certificate, PrivateKey key) {
    enum Purpose {
        AUTHORITY,
        /** May sign nodes' certificates, but no further authority. */
        ISSUER,
        NODE
    }

    /** What a certificate is to say. */
    record Draft(
            Purpose purpose,
            X500Principal subject,
            PublicKey key,
            Instant from,
            Instant until,
            List<String> hosts,
            List<InetAddress> addresses) {}

    /** Throws a {@link CredentialsException} unless the two belong together. */
    Signer {
        try {
            var signature = Signature.getInstance(algorithmFor(key));
            signature.initSign(key);
            byte[] proof = signature.sign();
            signature.initVerify(certificate.getPublicKey());
            if (!signature.verify(proof)) {
                throw new SignatureException("another key has signed");
            }
        } catch (GeneralSecurityException e) {
            throw new CredentialsException("the private key is not that of the first certificate", e);
        }
    }

    static KeyPair newKeys() {
        try {
            var generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has P-256", e);
        }
    }

    static Signer selfSigned(Draft draft, PrivateKey key) {
        return new Signer(sign(draft, null, key), key);
    }

    X509Certificate sign(Draft draft) {
        return sign(draft, certificate, key);
    }

    @Override
    public String toString() {
        return certificate.getSubjectX500Principal().getName();
    }

    private static X509Certificate sign(Draft draft, @Nullable X509Certificate issuer, PrivateKey key) {
        var builder = new JcaX509v3CertificateBuilder(
                issuer == null ? draft.subject() : issuer.getSubjectX500Principal(),
                new BigInteger(128, new SecureRandom()),
                Date.from(draft.from()),
                Date.from(draft.until()),
                draft.subject(),
                draft.key());
        try {
            addUses(builder, draft.purpose());
            addNames(builder, draft);
            builder.addExtension(
                    Extension.subjectKeyIdentifier,
                    false,
                    new JcaX509ExtensionUtils().createSubjectKeyIdentifier(draft.key()));
            SubjectKeyIdentifier above = issuer == null
                    ? null
                    : SubjectKeyIdentifier.fromExtensions(new JcaX509CertificateHolder(issuer).getExtensions());
            if (above != null) {
                builder.addExtension(
                        Extension.authorityKeyIdentifier, false, new AuthorityKeyIdentifier(above.getKeyIdentifier()));
            }
            return new JcaX509CertificateConverter()
                    .getCertificate(builder.build(new JcaContentSignerBuilder(algorithmFor(key)).build(key)));
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
            throw new CredentialsException("cannot sign a certificate: " + e.getMessage(), e);
        }
    }

    private static void addUses(X509v3CertificateBuilder builder, Purpose purpose) throws IOException {
        builder.addExtension(
                Extension.basicConstraints,
                true,
                switch (purpose) {
                    case AUTHORITY -> new BasicConstraints(true);
                    case ISSUER -> new BasicConstraints(0);
                    case NODE -> new BasicConstraints(false);
                });
        builder.addExtension(
                Extension.keyUsage,
                true,
                new KeyUsage(purpose == Purpose.NODE ? KeyUsage.digitalSignature : KeyUsage.keyCertSign));
        if (purpose == Purpose.NODE) {
            builder.addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(new KeyPurposeId[] {
                KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth
            }));
        }
    }

    private static void addNames(X509v3CertificateBuilder builder, Draft draft) throws IOException {
        GeneralName[] names = Stream.concat(
                        draft.hosts().stream()
                                .map(host -> new GeneralName(
                                        IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host)),
                        draft.addresses().stream()
                                .map(address -> new GeneralName(
                                        GeneralName.iPAddress, new DEROctetString(address.getAddress()))))
                .distinct()
                .toArray(GeneralName[]::new);
        if (names.length > 0) {
            builder.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
        }
    }

    private static String algorithmFor(PrivateKey key) {
        return switch (key.getAlgorithm()) {
            case "EC" -> "SHA256withECDSA";
            case "RSA" -> "SHA256withRSA";
            case "EdDSA", "Ed25519" -> "Ed25519";
            default ->
                throw new CredentialsException("the key is of " + key.getAlgorithm() + ", not EC, RSA or Ed25519");
        };
    }
}
