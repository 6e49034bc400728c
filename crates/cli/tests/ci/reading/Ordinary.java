package p;

import java.io.*;
import java.nio.file.*;
import java.security.*;
import java.time.*;
import javax.net.ssl.*;

/** What the JDK reads for ordinary code. Each member says whether it got what it asked for. */
public class Ordinary {
    private static String said(boolean works) {
-       return works + " 1";
+       return works + " 2";
    }

    public static String zone() { return said(ZoneId.of("Asia/Tokyo").getRules().getOffset(Instant.EPOCH).getTotalSeconds() == 32400); }
    public static String currency() { return said(java.util.Currency.getInstance("JPY").getDefaultFractionDigits() == 0); }
    public static String seed() { return said(new SecureRandom().generateSeed(4).length == 4); }
    public static String cipher() throws Exception { return said(javax.crypto.Cipher.getMaxAllowedKeyLength("AES") > 128); }
    public static String certificates() throws Exception {
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init((KeyStore) null);
        return said(((X509TrustManager) factory.getTrustManagers()[0]).getAcceptedIssuers().length > 0);
    }
    public static String logging() { return said(java.util.logging.LogManager.getLogManager().getProperty("handlers") != null); }
    public static String xml() throws Exception { return said(javax.xml.parsers.DocumentBuilderFactory.newInstance().newDocumentBuilder() != null); }
    public static String system() { return said(java.lang.management.ManagementFactory.getOperatingSystemMXBean().getAvailableProcessors() > 0); }
    public static String type() throws IOException { return said("text/html".equals(Files.probeContentType(Path.of("a.html")))); }
    public static String resource() throws IOException { return said(Ordinary.class.getResourceAsStream("Ordinary.class").read() == 0xCA); }
    public static String optional() {
        try { new FileInputStream("/etc/no-such-settings").close(); return said(false); } catch (IOException missing) { return said(true); }
    }
    public static String home() { return said(System.getProperty("java.io.tmpdir").startsWith(System.getProperty("user.home"))); }
}
