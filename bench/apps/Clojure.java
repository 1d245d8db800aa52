// Clojure compiles a namespace, then works its persistent collections, lazy sequences, multimethods and STM.
// jars: clojure spec.alpha core.specs.alpha
// needs: libclojure-java
// timeout: 300
// bench: -Dbench.iterations=25
// modes:
// slow: default interpreted
import clojure.lang.IFn;

public class Clojure {
    static final String SOURCE = """
            (ns shop (:require [clojure.string :as str] [clojure.edn :as edn]))

            (defn randoms [seed] (rest (iterate #(mod (* % 48271) 2147483647) seed)))

            (defprotocol Priced (price [item]))
            (defrecord Book [pages] Priced (price [_] (/ pages 8)))
            (defrecord Fruit [grams] Priced (price [_] (quot grams 3)))

            (defmulti discount :tier)
            (defmethod discount 0 [order] (* 9/10 (price (:item order))))
            (defmethod discount :default [order] (price (:item order)))

            (defn orders [n]
              (for [[a b c] (take n (partition 3 (randoms 11)))]
                {:customer (keyword (str "c" (mod a 500))) :tier (mod b 3)
                 :item (if (even? c) (->Book (mod c 900)) (->Fruit (mod c 700)))}))

            (defn queens [n]
              (reduce (fn [boards row]
                        (for [board boards, column (range n)
                              :when (not-any? (fn [[r c]] (or (= c column) (= (- row r) (abs (- column c))))) board)]
                          (conj board [row column])))
                      [[]] (range n)))

            (defn settle [moves]
              (let [accounts (vec (repeatedly 8 #(ref 0)))]
                (doseq [[from to] (take moves (partition 2 (randoms 5)))]
                  (dosync (alter (accounts (mod from 8)) dec) (alter (accounts (mod to 8)) inc)))
                (mapv deref accounts)))

            (fn []
              (let [totals (reduce #(update %1 (:customer %2) (fnil + 0) (discount %2)) (sorted-map) (orders 40000))]
                (str/join "\\n" [(pr-str (take 3 (sort-by (comp - val) (edn/read-string (pr-str totals)))))
                                (count (queens 8))
                                (count (into #{} (comp (take 100000) (map #(mod % 65521)) (filter odd?)) (randoms 3)))
                                (settle 20000)
                                (eval '(let [square (fn [x] (* x x))] (reduce + (map square (range 1000)))))])))
            """;

    public static void main(String[] args) throws Exception {
        IFn work = (IFn) clojure.java.api.Clojure.var("clojure.core", "load-string").invoke(SOURCE);
        Bench.repeat(work::invoke);
    }
}
