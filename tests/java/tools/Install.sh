# An installation and the package work wherever they are put, with no link back to the checkout.
# stock: no
# releases: 17
# needs: dpkg-dev
# unsanitized: address undefined
source "$ROOT/tests/java/support/tools.sh"
unset CLASSPATH
echo 'class Hello { public static void main(String[] a) { System.out.println(System.getProperty("java.home")); } }' > Hello.java

# works PREFIX
works() {
    local home=$1/lib/kiln/jdk
    [[ $("$1/bin/kiln" --home) == "$home" && $("$1/bin/kiln" Hello.java) == "$home" ]]
    [[ $("$1/bin/kiln" --jdk "$STOCK_HOME" Hello.java) == "$1"/lib/kiln/homes/*/jdk ]]
    "$1/bin/kiln-bench" -n 2 -c full -- -version 2> /dev/null | grep baseline
    "$1/bin/kiln-tune" --help | grep goal
    ls "$1"/share/man/man1/kiln{,-bench,-tune}.1* "$1/share/doc/kiln/docs/flags.md"
    [[ -z $(find "$1" -lname "$ROOT/*") && ! -e $1/bin/java ]]
}

meson install -C "$BUILD" --no-rebuild --quiet --destdir "$PWD/staged"
installed=$(find staged -path '*/lib/kiln')
mv "${installed%/lib/kiln}" 'any prefix'
works "$(pwd -P)/any prefix"

package=$("$ROOT/tools/package" .)
dpkg-deb --field "$package" Depends | grep 'libglib.*openjdk-17-jre-headless'
dpkg-deb --raw-extract "$package" unpacked
grep -Fx "interest-noawait $STOCK_HOME" unpacked/DEBIAN/triggers
for script in postinst prerm; do sed "s|/usr/lib/kiln|$PWD/unpacked&|g" unpacked/DEBIAN/$script > $script; done
sh postinst configure
works "$(pwd -P)/unpacked/usr"

# A wrong folder harms nothing.
for wrong in mistyped unpacked/usr/lib/kiln/jdk; do
    ends 1 unpacked/usr/lib/kiln/tools/make-jdk $wrong unpacked/usr/lib/kiln
    unpacked/usr/bin/kiln -version
done

# An update of the JDK may add and remove files.
mkdir -p updated/{bin,lib}
cp "$STOCK_HOME"/{release,bin/java} updated && mv updated/java updated/bin && touch updated/lib/{libnew.so,modules}
unpacked/usr/lib/kiln/tools/make-jdk updated unpacked/usr/lib/kiln
[[ -e unpacked/usr/lib/kiln/jdk/lib/libnew.so && ! -e unpacked/usr/lib/kiln/jdk/bin/javac ]]

sh prerm remove
[[ $(ls unpacked/usr/lib/kiln) == tools ]]
ends 1 unpacked/usr/bin/kiln -version
grep 'the installation is incomplete' err
