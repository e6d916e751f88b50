package dev.ringfort.admin.tls;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** The authorities that vouch for a cluster's nodes. It is all that a client needs, and no secret. */
public record Trust(List<X509Certificate> authorities) {
    public static final String FILE = "ca.crt";

    /** Throws a {@link CredentialsException}. */
    public static Trust parse(Map<String, String> files) {
        return new Trust(new Pem(files, FILE).certificates());
    }

    /** Why a handshake has failed, without the names of the JDK's classes that it is wrapped in. */
    public static String complaint(Throwable failure) {
        Throwable cause = failure.getCause();
        if (cause != null) {
            return complaint(cause);
        }
        return String.valueOf(failure.getMessage()).contains("valid certification path")
                ? "the certificate is from no authority in " + FILE
                : String.valueOf(failure.getMessage());
    }

    public String text() {
        return Pem.of(authorities);
    }

    /** For a client, which must also ask for the node's name to be checked. */
    public SSLContext context() {
        try {
            var context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[0], new TrustManager[] {manager()}, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new CredentialsException(FILE + " cannot be used: " + e.getMessage(), e);
        }
    }

    X509TrustManager manager() throws GeneralSecurityException {
        KeyStore store = emptyStore();
        for (X509Certificate authority : authorities) {
            store.setCertificateEntry(Integer.toString(store.size()), authority);
        }
        var factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(store);
        return (X509TrustManager) factory.getTrustManagers()[0];
    }

    /** It never leaves memory, so it is of the kind that spends no time on encrypting its keys. */
    static KeyStore emptyStore() throws GeneralSecurityException {
        var store = KeyStore.getInstance("JKS");
        try {
            store.load(null, null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return store;
    }
}
