package dev.ringfort.admin.tls;

import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;

/**
 * Accepts a peer whose certificate leads to a trusted authority and names the same subject as this node's own. So an
 * authority may also sign for clients and other clusters. Addresses are not compared, since a node's can change.
 */
final class NodesOnly extends X509ExtendedTrustManager {
    private final X509TrustManager authorities;
    private final X509Certificate own;

    /** Certificates that nodes sign themselves have the same subject in every cluster, and differ in their issuer. */
    private final boolean byIssuerToo;

    NodesOnly(X509TrustManager authorities, X509Certificate own, boolean byIssuerToo) {
        this.authorities = authorities;
        this.own = own;
        this.byIssuerToo = byIssuerToo;
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String kind) throws CertificateException {
        authorities.checkClientTrusted(chain, kind);
        requireNode(chain[0]);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String kind) throws CertificateException {
        authorities.checkServerTrusted(chain, kind);
        requireNode(chain[0]);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String kind, Socket socket) throws CertificateException {
        checkClientTrusted(chain, kind);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String kind, SSLEngine engine) throws CertificateException {
        checkClientTrusted(chain, kind);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String kind, Socket socket) throws CertificateException {
        checkServerTrusted(chain, kind);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String kind, SSLEngine engine) throws CertificateException {
        checkServerTrusted(chain, kind);
    }

    /** None, so that a peer shows its certificate whichever authority has signed it. */
    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return new X509Certificate[0];
    }

    private void requireNode(X509Certificate peer) throws CertificateException {
        if (!peer.getSubjectX500Principal().equals(own.getSubjectX500Principal())
                || (byIssuerToo && !peer.getIssuerX500Principal().equals(own.getIssuerX500Principal()))) {
            throw new CertificateException("the peer's certificate is not that of a node of this cluster");
        }
    }
}
