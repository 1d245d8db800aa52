# java -m resolves named modules, binds services, and enforces exports unless the command line relaxes them.
# slow: default
set -eu
mkdir -p src/shop/shop src/tax/tax/{api,internal}
cat > src/tax/module-info.java <<'JAVA'
module tax {
    exports tax.api;
    provides tax.api.Rate with tax.internal.Standard;
}
JAVA
echo 'package tax.api; public interface Rate { int percent(); }' > src/tax/tax/api/Rate.java
cat > src/tax/tax/internal/Standard.java <<'JAVA'
package tax.internal;

public class Standard implements tax.api.Rate {
    private final int percent = Integer.getInteger("rate", 19);

    public int percent() { return percent; }
}
JAVA
echo 'module shop { requires tax; uses tax.api.Rate; }' > src/shop/module-info.java
cat > src/shop/shop/Main.java <<'JAVA'
package shop;

import java.util.ServiceLoader;

public class Main {
    public static void main(String[] args) throws Exception {
        tax.api.Rate rate = ServiceLoader.load(tax.api.Rate.class).findFirst().orElseThrow();
        System.out.println(rate.percent() + "% from " + rate.getClass().getModule() + " in " + new Throwable().getStackTrace()[0]);
        System.out.println("java.sql resolved " + ModuleLayer.boot().findModule("java.sql").isPresent());
        System.out.println("reflection " + rate.getClass().getDeclaredField("percent").trySetAccessible());
        try {
            System.out.println("direct use " + new tax.internal.Standard().percent());
        } catch (IllegalAccessError error) {
            System.out.println("direct use refused, names the package " + error.getMessage().contains("does not export tax.internal"));
        }
    }
}
JAVA
"$STOCK_HOME/bin/javac" -d mods --module-source-path src --module-version 1.5 --add-exports tax/tax.internal=shop -m shop,tax

launch() {
    echo "== $*"
    "$JAVA" $VM_FLAGS "$@" -m shop/shop.Main 2>&1 || echo "exit $?"
}
launch -p mods --limit-modules shop
launch --module-path mods --add-exports tax/tax.internal=shop -Drate=7 --limit-modules shop,java.sql --add-modules java.sql
launch --module-path=mods --add-opens=tax/tax.internal=shop --limit-modules shop
launch -p mods/shop
