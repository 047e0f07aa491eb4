--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: _garner_10_keep(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public._garner_10_keep() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$#variable_conflict use_column
BEGIN
IF TG_WHEN = 'BEFORE' THEN
  UPDATE "public"."_garner_upkeep" SET drifted = drifted OR TG_NARGS > 0 WHERE id = 10;
  RETURN NULL;
END IF;
PERFORM set_config('garner.writing', 'on', true);
UPDATE "public"."pim_albums_history" SET _op = 'update' WHERE _seq = ANY (ARRAY(
  SELECT a._seq FROM added a WHERE a._op = 'insert' AND a._hash IS NULL AND 'delete' <> (
    SELECT p._op FROM "public"."pim_albums_history" p WHERE p."id" = a."id" AND (p._valid_from, p._seq) < (a._valid_from, a._seq)
    ORDER BY p._valid_from DESC, p._seq DESC LIMIT 1)));
DELETE FROM "public"."pim_albums" WHERE ctid = ANY (ARRAY(
  SELECT c.ctid FROM "public"."pim_albums_history" h, LATERAL (SELECT c.ctid FROM "public"."pim_albums" c WHERE c."id" = h."id" OFFSET 0) c WHERE h._op = 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."pim_albums_history" n WHERE n."id" = h."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)));
INSERT INTO "public"."pim_albums" AS c ("id", "name", "rating", "final", "archived", "_seq", "_op", "_valid_from", "_run", "_hash") SELECT h."id", h."name", h."rating", h."final", h."archived", h."_seq", h."_op", h."_valid_from", h."_run", h."_hash" FROM "public"."pim_albums_history" h WHERE h._op <> 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."pim_albums_history" n WHERE n."id" = h."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)
ON CONFLICT ("id") DO UPDATE SET "name" = excluded."name", "rating" = excluded."rating", "final" = excluded."final", "archived" = excluded."archived", "_seq" = excluded."_seq", "_op" = excluded."_op", "_valid_from" = excluded."_valid_from", "_run" = excluded."_run", "_hash" = excluded."_hash" WHERE c._seq <> excluded._seq OR (c."name", c."rating", c."final", c."archived", c."_seq", c."_op", c."_valid_from", c."_run", c."_hash") IS DISTINCT FROM (excluded."name", excluded."rating", excluded."final", excluded."archived", excluded."_seq", excluded."_op", excluded."_valid_from", excluded."_run", excluded."_hash");
PERFORM setval('"public"."_garner_10_seq"', (SELECT max(a._seq) FROM added a)) FROM "public"."_garner_10_seq" s WHERE s.last_value <= (SELECT max(a._seq) FROM added a);
PERFORM set_config('garner.writing', '', true);
RETURN NULL;
END$$;


--
-- Name: _garner_11_keep(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public._garner_11_keep() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$#variable_conflict use_column
BEGIN
IF TG_WHEN = 'BEFORE' THEN
  UPDATE "public"."_garner_upkeep" SET drifted = drifted OR TG_NARGS > 0 WHERE id = 11;
  RETURN NULL;
END IF;
PERFORM set_config('garner.writing', 'on', true);
UPDATE "public"."pim_songs_album_history" SET _op = 'update' WHERE _seq = ANY (ARRAY(
  SELECT a._seq FROM added a WHERE a._op = 'insert' AND a._hash IS NULL AND 'delete' <> (
    SELECT p._op FROM "public"."pim_songs_album_history" p WHERE p."from_id" = a."from_id" AND p."to_id" = a."to_id" AND (p._valid_from, p._seq) < (a._valid_from, a._seq)
    ORDER BY p._valid_from DESC, p._seq DESC LIMIT 1)));
DELETE FROM "public"."pim_songs_album" WHERE ctid = ANY (ARRAY(
  SELECT c.ctid FROM "public"."pim_songs_album_history" h, LATERAL (SELECT c.ctid FROM "public"."pim_songs_album" c WHERE c."from_id" = h."from_id" AND c."to_id" = h."to_id" OFFSET 0) c WHERE h._op = 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."pim_songs_album_history" n WHERE n."from_id" = h."from_id" AND n."to_id" = h."to_id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)));
INSERT INTO "public"."pim_songs_album" AS c ("from_id", "to_id", "position", "_seq", "_op", "_valid_from", "_run", "_hash") SELECT h."from_id", h."to_id", h."position", h."_seq", h."_op", h."_valid_from", h."_run", h."_hash" FROM "public"."pim_songs_album_history" h WHERE h._op <> 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."pim_songs_album_history" n WHERE n."from_id" = h."from_id" AND n."to_id" = h."to_id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)
ON CONFLICT ("from_id", "to_id") DO UPDATE SET "position" = excluded."position", "_seq" = excluded."_seq", "_op" = excluded."_op", "_valid_from" = excluded."_valid_from", "_run" = excluded."_run", "_hash" = excluded."_hash" WHERE c._seq <> excluded._seq OR (c."position", c."_seq", c."_op", c."_valid_from", c."_run", c."_hash") IS DISTINCT FROM (excluded."position", excluded."_seq", excluded."_op", excluded."_valid_from", excluded."_run", excluded."_hash");
PERFORM setval('"public"."_garner_11_seq"', (SELECT max(a._seq) FROM added a)) FROM "public"."_garner_11_seq" s WHERE s.last_value <= (SELECT max(a._seq) FROM added a);
PERFORM set_config('garner.writing', '', true);
RETURN NULL;
END$$;


--
-- Name: _garner_12_keep(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public._garner_12_keep() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$#variable_conflict use_column
BEGIN
IF TG_WHEN = 'BEFORE' THEN
  UPDATE "public"."_garner_upkeep" SET drifted = drifted OR TG_NARGS > 0 WHERE id = 12;
  RETURN NULL;
END IF;
PERFORM set_config('garner.writing', 'on', true);
UPDATE "public"."sample_history" SET _op = 'update' WHERE _seq = ANY (ARRAY(
  SELECT a._seq FROM added a WHERE a._op = 'insert' AND a._hash IS NULL AND 'delete' <> (
    SELECT p._op FROM "public"."sample_history" p WHERE p."uuid" = a."uuid" AND (p._valid_from, p._seq) < (a._valid_from, a._seq)
    ORDER BY p._valid_from DESC, p._seq DESC LIMIT 1)));
DELETE FROM "public"."sample" WHERE ctid = ANY (ARRAY(
  SELECT c.ctid FROM "public"."sample_history" h, LATERAL (SELECT c.ctid FROM "public"."sample" c WHERE c."uuid" = h."uuid" OFFSET 0) c WHERE h._op = 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."sample_history" n WHERE n."uuid" = h."uuid" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)));
INSERT INTO "public"."sample" AS c ("uuid", "ul", "name", "message_time", "message_parent_type", "message_parent_id", "message_position", "_given", "_seq", "_op", "_valid_from", "_run", "_hash") SELECT h."uuid", h."ul", h."name", h."message_time", h."message_parent_type", h."message_parent_id", h."message_position", h."_given", h."_seq", h."_op", h."_valid_from", h."_run", h."_hash" FROM "public"."sample_history" h WHERE h._op <> 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."sample_history" n WHERE n."uuid" = h."uuid" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)
ON CONFLICT ("uuid") DO UPDATE SET "ul" = excluded."ul", "name" = excluded."name", "message_time" = excluded."message_time", "message_parent_type" = excluded."message_parent_type", "message_parent_id" = excluded."message_parent_id", "message_position" = excluded."message_position", "_given" = excluded."_given", "_seq" = excluded."_seq", "_op" = excluded."_op", "_valid_from" = excluded."_valid_from", "_run" = excluded."_run", "_hash" = excluded."_hash" WHERE c._seq <> excluded._seq OR (c."ul", c."name", c."message_time", c."message_parent_type", c."message_parent_id", c."message_position", c."_given", c."_seq", c."_op", c."_valid_from", c."_run", c."_hash") IS DISTINCT FROM (excluded."ul", excluded."name", excluded."message_time", excluded."message_parent_type", excluded."message_parent_id", excluded."message_position", excluded."_given", excluded."_seq", excluded."_op", excluded."_valid_from", excluded."_run", excluded."_hash");
PERFORM setval('"public"."_garner_12_seq"', (SELECT max(a._seq) FROM added a)) FROM "public"."_garner_12_seq" s WHERE s.last_value <= (SELECT max(a._seq) FROM added a);
PERFORM set_config('garner.writing', '', true);
RETURN NULL;
END$$;


--
-- Name: _garner_13_keep(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public._garner_13_keep() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$#variable_conflict use_column
BEGIN
IF TG_WHEN = 'BEFORE' THEN
  UPDATE "public"."_garner_upkeep" SET drifted = drifted OR TG_NARGS > 0 WHERE id = 13;
  RETURN NULL;
END IF;
PERFORM set_config('garner.writing', 'on', true);
UPDATE "public"."tube_history" SET _op = 'update' WHERE _seq = ANY (ARRAY(
  SELECT a._seq FROM added a WHERE a._op = 'insert' AND a._hash IS NULL AND 'delete' <> (
    SELECT p._op FROM "public"."tube_history" p WHERE p."uuid" = a."uuid" AND (p._valid_from, p._seq) < (a._valid_from, a._seq)
    ORDER BY p._valid_from DESC, p._seq DESC LIMIT 1)));
DELETE FROM "public"."tube" WHERE ctid = ANY (ARRAY(
  SELECT c.ctid FROM "public"."tube_history" h, LATERAL (SELECT c.ctid FROM "public"."tube" c WHERE c."uuid" = h."uuid" OFFSET 0) c WHERE h._op = 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."tube_history" n WHERE n."uuid" = h."uuid" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)));
INSERT INTO "public"."tube" AS c ("uuid", "wells", "message_time", "_given", "_seq", "_op", "_valid_from", "_run", "_hash") SELECT h."uuid", h."wells", h."message_time", h."_given", h."_seq", h."_op", h."_valid_from", h."_run", h."_hash" FROM "public"."tube_history" h WHERE h._op <> 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."tube_history" n WHERE n."uuid" = h."uuid" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)
ON CONFLICT ("uuid") DO UPDATE SET "wells" = excluded."wells", "message_time" = excluded."message_time", "_given" = excluded."_given", "_seq" = excluded."_seq", "_op" = excluded."_op", "_valid_from" = excluded."_valid_from", "_run" = excluded."_run", "_hash" = excluded."_hash" WHERE c._seq <> excluded._seq OR (c."wells", c."message_time", c."_given", c."_seq", c."_op", c."_valid_from", c."_run", c."_hash") IS DISTINCT FROM (excluded."wells", excluded."message_time", excluded."_given", excluded."_seq", excluded."_op", excluded."_valid_from", excluded."_run", excluded."_hash");
PERFORM setval('"public"."_garner_13_seq"', (SELECT max(a._seq) FROM added a)) FROM "public"."_garner_13_seq" s WHERE s.last_value <= (SELECT max(a._seq) FROM added a);
PERFORM set_config('garner.writing', '', true);
RETURN NULL;
END$$;


--
-- Name: _garner_14_keep(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public._garner_14_keep() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$#variable_conflict use_column
BEGIN
IF TG_WHEN = 'BEFORE' THEN
  UPDATE "public"."_garner_upkeep" SET drifted = drifted OR TG_NARGS > 0 WHERE id = 14;
  RETURN NULL;
END IF;
PERFORM set_config('garner.writing', 'on', true);
UPDATE "public"."rents_history" SET _op = 'update' WHERE _seq = ANY (ARRAY(
  SELECT a._seq FROM added a WHERE a._op = 'insert' AND a._hash IS NULL AND 'delete' <> (
    SELECT p._op FROM "public"."rents_history" p WHERE p."id" = a."id" AND (p._valid_from, p._seq) < (a._valid_from, a._seq)
    ORDER BY p._valid_from DESC, p._seq DESC LIMIT 1)));
DELETE FROM "public"."rents" WHERE ctid = ANY (ARRAY(
  SELECT c.ctid FROM "public"."rents_history" h, LATERAL (SELECT c.ctid FROM "public"."rents" c WHERE c."id" = h."id" OFFSET 0) c WHERE h._op = 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."rents_history" n WHERE n."id" = h."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)));
INSERT INTO "public"."rents" AS c ("id", "rent", "_seq", "_op", "_valid_from", "_run", "_hash") SELECT h."id", h."rent", h."_seq", h."_op", h."_valid_from", h."_run", h."_hash" FROM "public"."rents_history" h WHERE h._op <> 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."rents_history" n WHERE n."id" = h."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)
ON CONFLICT ("id") DO UPDATE SET "rent" = excluded."rent", "_seq" = excluded."_seq", "_op" = excluded."_op", "_valid_from" = excluded."_valid_from", "_run" = excluded."_run", "_hash" = excluded."_hash" WHERE c._seq <> excluded._seq OR (c."rent", c."_seq", c."_op", c."_valid_from", c."_run", c."_hash") IS DISTINCT FROM (excluded."rent", excluded."_seq", excluded."_op", excluded."_valid_from", excluded."_run", excluded."_hash");
PERFORM setval('"public"."_garner_14_seq"', (SELECT max(a._seq) FROM added a)) FROM "public"."_garner_14_seq" s WHERE s.last_value <= (SELECT max(a._seq) FROM added a);
PERFORM set_config('garner.writing', '', true);
RETURN NULL;
END$$;


--
-- Name: _garner_15_keep(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public._garner_15_keep() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$#variable_conflict use_column
BEGIN
IF TG_WHEN = 'BEFORE' THEN
  UPDATE "public"."_garner_upkeep" SET drifted = drifted OR TG_NARGS > 0 WHERE id = 15;
  RETURN NULL;
END IF;
PERFORM set_config('garner.writing', 'on', true);
UPDATE "public"."stock_staff_history" SET _op = 'update' WHERE _seq = ANY (ARRAY(
  SELECT a._seq FROM added a WHERE a._op = 'insert' AND a._hash IS NULL AND 'delete' <> (
    SELECT p._op FROM "public"."stock_staff_history" p WHERE p."site" = a."site" AND p."sku" = a."sku" AND (p._valid_from, p._seq) < (a._valid_from, a._seq)
    ORDER BY p._valid_from DESC, p._seq DESC LIMIT 1)));
DELETE FROM "public"."stock_staff" WHERE ctid = ANY (ARRAY(
  SELECT c.ctid FROM "public"."stock_staff_history" h, LATERAL (SELECT c.ctid FROM "public"."stock_staff" c WHERE c."site" = h."site" AND c."sku" = h."sku" OFFSET 0) c WHERE h._op = 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."stock_staff_history" n WHERE n."site" = h."site" AND n."sku" = h."sku" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)));
INSERT INTO "public"."stock_staff" AS c ("site", "sku", "note", "edited_by", "_seq", "_op", "_valid_from", "_run", "_hash") SELECT h."site", h."sku", h."note", h."edited_by", h."_seq", h."_op", h."_valid_from", h."_run", h."_hash" FROM "public"."stock_staff_history" h WHERE h._op <> 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."stock_staff_history" n WHERE n."site" = h."site" AND n."sku" = h."sku" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)
ON CONFLICT ("site", "sku") DO UPDATE SET "note" = excluded."note", "edited_by" = excluded."edited_by", "_seq" = excluded."_seq", "_op" = excluded."_op", "_valid_from" = excluded."_valid_from", "_run" = excluded."_run", "_hash" = excluded."_hash" WHERE c._seq <> excluded._seq OR (c."note", c."edited_by", c."_seq", c."_op", c."_valid_from", c."_run", c."_hash") IS DISTINCT FROM (excluded."note", excluded."edited_by", excluded."_seq", excluded."_op", excluded."_valid_from", excluded."_run", excluded."_hash");
PERFORM setval('"public"."_garner_15_seq"', (SELECT max(a._seq) FROM added a)) FROM "public"."_garner_15_seq" s WHERE s.last_value <= (SELECT max(a._seq) FROM added a);
PERFORM set_config('garner.writing', '', true);
RETURN NULL;
END$$;


--
-- Name: _garner_1_keep(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public._garner_1_keep() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$#variable_conflict use_column
BEGIN
IF TG_WHEN = 'BEFORE' THEN
  UPDATE "public"."_garner_upkeep" SET drifted = drifted OR TG_NARGS > 0 WHERE id = 1;
  RETURN NULL;
END IF;
PERFORM set_config('garner.writing', 'on', true);
UPDATE "public"."types_history" SET _op = 'update' WHERE _seq = ANY (ARRAY(
  SELECT a._seq FROM added a WHERE a._op = 'insert' AND a._hash IS NULL AND 'delete' <> (
    SELECT p._op FROM "public"."types_history" p WHERE p."id" = a."id" AND (p._valid_from, p._seq) < (a._valid_from, a._seq)
    ORDER BY p._valid_from DESC, p._seq DESC LIMIT 1)));
DELETE FROM "public"."types" WHERE ctid = ANY (ARRAY(
  SELECT c.ctid FROM "public"."types_history" h, LATERAL (SELECT c.ctid FROM "public"."types" c WHERE c."id" = h."id" OFFSET 0) c WHERE h._op = 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."types_history" n WHERE n."id" = h."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)));
INSERT INTO "public"."types" AS c ("id", "flag", "count", "price", "ratio", "day", "moment", "instant", "note", "doc", "raw", "unused", "code", "_seq", "_op", "_valid_from", "_run", "_hash") SELECT h."id", h."flag", h."count", h."price", h."ratio", h."day", h."moment", h."instant", h."note", h."doc", h."raw", h."unused", h."code", h."_seq", h."_op", h."_valid_from", h."_run", h."_hash" FROM "public"."types_history" h WHERE h._op <> 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."types_history" n WHERE n."id" = h."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)
ON CONFLICT ("id") DO UPDATE SET "flag" = excluded."flag", "count" = excluded."count", "price" = excluded."price", "ratio" = excluded."ratio", "day" = excluded."day", "moment" = excluded."moment", "instant" = excluded."instant", "note" = excluded."note", "doc" = excluded."doc", "raw" = excluded."raw", "unused" = excluded."unused", "code" = excluded."code", "_seq" = excluded."_seq", "_op" = excluded."_op", "_valid_from" = excluded."_valid_from", "_run" = excluded."_run", "_hash" = excluded."_hash" WHERE c._seq <> excluded._seq OR (c."flag", c."count", c."price", c."ratio", c."day", c."moment", c."instant", c."note", c."doc", c."raw", c."unused", c."code", c."_seq", c."_op", c."_valid_from", c."_run", c."_hash") IS DISTINCT FROM (excluded."flag", excluded."count", excluded."price", excluded."ratio", excluded."day", excluded."moment", excluded."instant", excluded."note", excluded."doc", excluded."raw", excluded."unused", excluded."code", excluded."_seq", excluded."_op", excluded."_valid_from", excluded."_run", excluded."_hash");
PERFORM setval('"public"."_garner_1_seq"', (SELECT max(a._seq) FROM added a)) FROM "public"."_garner_1_seq" s WHERE s.last_value <= (SELECT max(a._seq) FROM added a);
PERFORM set_config('garner.writing', '', true);
RETURN NULL;
END$$;


--
-- Name: _garner_2_keep(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public._garner_2_keep() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$#variable_conflict use_column
BEGIN
IF TG_WHEN = 'BEFORE' THEN
  UPDATE "public"."_garner_upkeep" SET drifted = drifted OR TG_NARGS > 0 WHERE id = 2;
  RETURN NULL;
END IF;
PERFORM set_config('garner.writing', 'on', true);
UPDATE "public"."historic_stock" SET _op = 'update' WHERE _seq = ANY (ARRAY(
  SELECT a._seq FROM added a WHERE a._op = 'insert' AND a._hash IS NULL AND 'delete' <> (
    SELECT p._op FROM "public"."historic_stock" p WHERE p."site" = a."site" AND p."sku" = a."sku" AND (p._valid_from, p._seq) < (a._valid_from, a._seq)
    ORDER BY p._valid_from DESC, p._seq DESC LIMIT 1)));
DELETE FROM "public"."current_stock" WHERE ctid = ANY (ARRAY(
  SELECT c.ctid FROM "public"."historic_stock" h, LATERAL (SELECT c.ctid FROM "public"."current_stock" c WHERE c."site" = h."site" AND c."sku" = h."sku" OFFSET 0) c WHERE h._op = 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."historic_stock" n WHERE n."site" = h."site" AND n."sku" = h."sku" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)));
INSERT INTO "public"."current_stock" AS c ("site", "sku", "qty", "bin", "_seq", "_op", "_valid_from", "_run", "_hash") SELECT h."site", h."sku", h."qty", h."bin", h."_seq", h."_op", h."_valid_from", h."_run", h."_hash" FROM "public"."historic_stock" h WHERE h._op <> 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."historic_stock" n WHERE n."site" = h."site" AND n."sku" = h."sku" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)
ON CONFLICT ("site", "sku") DO UPDATE SET "qty" = excluded."qty", "bin" = excluded."bin", "_seq" = excluded."_seq", "_op" = excluded."_op", "_valid_from" = excluded."_valid_from", "_run" = excluded."_run", "_hash" = excluded."_hash" WHERE c._seq <> excluded._seq OR (c."qty", c."bin", c."_seq", c."_op", c."_valid_from", c."_run", c."_hash") IS DISTINCT FROM (excluded."qty", excluded."bin", excluded."_seq", excluded."_op", excluded."_valid_from", excluded."_run", excluded."_hash");
PERFORM setval('"public"."_garner_2_seq"', (SELECT max(a._seq) FROM added a)) FROM "public"."_garner_2_seq" s WHERE s.last_value <= (SELECT max(a._seq) FROM added a);
PERFORM set_config('garner.writing', '', true);
RETURN NULL;
END$$;


--
-- Name: _garner_3_keep(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public._garner_3_keep() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$#variable_conflict use_column
BEGIN
IF TG_WHEN = 'BEFORE' THEN
  UPDATE "public"."_garner_upkeep" SET drifted = drifted OR TG_NARGS > 0 WHERE id = 3;
  RETURN NULL;
END IF;
PERFORM set_config('garner.writing', 'on', true);
UPDATE "public"."notes_history" SET _op = 'update' WHERE _seq = ANY (ARRAY(
  SELECT a._seq FROM added a WHERE a._op = 'insert' AND a._hash IS NULL AND 'delete' <> (
    SELECT p._op FROM "public"."notes_history" p WHERE p."_key" = a."_key" AND (p._valid_from, p._seq) < (a._valid_from, a._seq)
    ORDER BY p._valid_from DESC, p._seq DESC LIMIT 1)));
DELETE FROM "public"."notes" WHERE ctid = ANY (ARRAY(
  SELECT c.ctid FROM "public"."notes_history" h, LATERAL (SELECT c.ctid FROM "public"."notes" c WHERE c."_key" = h."_key" OFFSET 0) c WHERE h._op = 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."notes_history" n WHERE n."_key" = h."_key" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)));
INSERT INTO "public"."notes" AS c ("who", "said", "_key", "_seq", "_op", "_valid_from", "_run", "_hash") SELECT h."who", h."said", h."_key", h."_seq", h."_op", h."_valid_from", h."_run", h."_hash" FROM "public"."notes_history" h WHERE h._op <> 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."notes_history" n WHERE n."_key" = h."_key" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)
ON CONFLICT ("_key") DO UPDATE SET "who" = excluded."who", "said" = excluded."said", "_seq" = excluded."_seq", "_op" = excluded."_op", "_valid_from" = excluded."_valid_from", "_run" = excluded."_run", "_hash" = excluded."_hash" WHERE c._seq <> excluded._seq OR (c."who", c."said", c."_seq", c."_op", c."_valid_from", c."_run", c."_hash") IS DISTINCT FROM (excluded."who", excluded."said", excluded."_seq", excluded."_op", excluded."_valid_from", excluded."_run", excluded."_hash");
PERFORM setval('"public"."_garner_3_seq"', (SELECT max(a._seq) FROM added a)) FROM "public"."_garner_3_seq" s WHERE s.last_value <= (SELECT max(a._seq) FROM added a);
PERFORM set_config('garner.writing', '', true);
RETURN NULL;
END$$;


--
-- Name: _garner_4_keep(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public._garner_4_keep() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$#variable_conflict use_column
BEGIN
IF TG_WHEN = 'BEFORE' THEN
  UPDATE "public"."_garner_upkeep" SET drifted = drifted OR TG_NARGS > 0 WHERE id = 4;
  RETURN NULL;
END IF;
PERFORM set_config('garner.writing', 'on', true);
UPDATE "public"."events_history" SET _op = 'update' WHERE _seq = ANY (ARRAY(
  SELECT a._seq FROM added a WHERE a._op = 'insert' AND a._hash IS NULL AND 'delete' <> (
    SELECT p._op FROM "public"."events_history" p WHERE p."id" = a."id" AND (p._valid_from, p._seq) < (a._valid_from, a._seq)
    ORDER BY p._valid_from DESC, p._seq DESC LIMIT 1)));
DELETE FROM "public"."events" WHERE ctid = ANY (ARRAY(
  SELECT c.ctid FROM "public"."events_history" h, LATERAL (SELECT c.ctid FROM "public"."events" c WHERE c."id" = h."id" OFFSET 0) c WHERE h._op = 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."events_history" n WHERE n."id" = h."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)));
INSERT INTO "public"."events" AS c ("id", "at", "state", "owner", "_given", "_seq", "_op", "_valid_from", "_run", "_hash") SELECT h."id", h."at", h."state", h."owner", h."_given", h."_seq", h."_op", h."_valid_from", h."_run", h."_hash" FROM "public"."events_history" h WHERE h._op <> 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."events_history" n WHERE n."id" = h."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)
ON CONFLICT ("id") DO UPDATE SET "at" = excluded."at", "state" = excluded."state", "owner" = excluded."owner", "_given" = excluded."_given", "_seq" = excluded."_seq", "_op" = excluded."_op", "_valid_from" = excluded."_valid_from", "_run" = excluded."_run", "_hash" = excluded."_hash" WHERE c._seq <> excluded._seq OR (c."at", c."state", c."owner", c."_given", c."_seq", c."_op", c."_valid_from", c."_run", c."_hash") IS DISTINCT FROM (excluded."at", excluded."state", excluded."owner", excluded."_given", excluded."_seq", excluded."_op", excluded."_valid_from", excluded."_run", excluded."_hash");
PERFORM setval('"public"."_garner_4_seq"', (SELECT max(a._seq) FROM added a)) FROM "public"."_garner_4_seq" s WHERE s.last_value <= (SELECT max(a._seq) FROM added a);
PERFORM set_config('garner.writing', '', true);
RETURN NULL;
END$$;


--
-- Name: _garner_5_keep(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public._garner_5_keep() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$#variable_conflict use_column
BEGIN
IF TG_WHEN = 'BEFORE' THEN
  UPDATE "public"."_garner_upkeep" SET drifted = drifted OR TG_NARGS > 0 WHERE id = 5;
  RETURN NULL;
END IF;
PERFORM set_config('garner.writing', 'on', true);
UPDATE "public"."people_history" SET _op = 'update' WHERE _seq = ANY (ARRAY(
  SELECT a._seq FROM added a WHERE a._op = 'insert' AND a._hash IS NULL AND 'delete' <> (
    SELECT p._op FROM "public"."people_history" p WHERE p."email" = a."email" AND (p._valid_from, p._seq) < (a._valid_from, a._seq)
    ORDER BY p._valid_from DESC, p._seq DESC LIMIT 1)));
DELETE FROM "public"."people" WHERE ctid = ANY (ARRAY(
  SELECT c.ctid FROM "public"."people_history" h, LATERAL (SELECT c.ctid FROM "public"."people" c WHERE c."email" = h."email" OFFSET 0) c WHERE h._op = 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."people_history" n WHERE n."email" = h."email" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)));
INSERT INTO "public"."people" AS c ("email", "age", "_seq", "_op", "_valid_from", "_run", "_hash") SELECT h."email", h."age", h."_seq", h."_op", h."_valid_from", h."_run", h."_hash" FROM "public"."people_history" h WHERE h._op <> 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."people_history" n WHERE n."email" = h."email" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)
ON CONFLICT ("email") DO UPDATE SET "age" = excluded."age", "_seq" = excluded."_seq", "_op" = excluded."_op", "_valid_from" = excluded."_valid_from", "_run" = excluded."_run", "_hash" = excluded."_hash" WHERE c._seq <> excluded._seq OR (c."age", c."_seq", c."_op", c."_valid_from", c."_run", c."_hash") IS DISTINCT FROM (excluded."age", excluded."_seq", excluded."_op", excluded."_valid_from", excluded."_run", excluded."_hash");
PERFORM setval('"public"."_garner_5_seq"', (SELECT max(a._seq) FROM added a)) FROM "public"."_garner_5_seq" s WHERE s.last_value <= (SELECT max(a._seq) FROM added a);
PERFORM set_config('garner.writing', '', true);
RETURN NULL;
END$$;


--
-- Name: _garner_6_keep(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public._garner_6_keep() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$#variable_conflict use_column
BEGIN
IF TG_WHEN = 'BEFORE' THEN
  UPDATE "public"."_garner_upkeep" SET drifted = drifted OR TG_NARGS > 0 WHERE id = 6;
  RETURN NULL;
END IF;
PERFORM set_config('garner.writing', 'on', true);
UPDATE "public"."pages_history" SET _op = 'update' WHERE _seq = ANY (ARRAY(
  SELECT a._seq FROM added a WHERE a._op = 'insert' AND a._hash IS NULL AND 'delete' <> (
    SELECT p._op FROM "public"."pages_history" p WHERE p."url" = a."url" AND (p._valid_from, p._seq) < (a._valid_from, a._seq)
    ORDER BY p._valid_from DESC, p._seq DESC LIMIT 1)));
DELETE FROM "public"."pages" WHERE ctid = ANY (ARRAY(
  SELECT c.ctid FROM "public"."pages_history" h, LATERAL (SELECT c.ctid FROM "public"."pages" c WHERE c."url" = h."url" OFFSET 0) c WHERE h._op = 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."pages_history" n WHERE n."url" = h."url" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)));
INSERT INTO "public"."pages" AS c ("url", "hits", "_seq", "_op", "_valid_from", "_run", "_hash") SELECT h."url", h."hits", h."_seq", h."_op", h."_valid_from", h."_run", h."_hash" FROM "public"."pages_history" h WHERE h._op <> 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."pages_history" n WHERE n."url" = h."url" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)
ON CONFLICT ("url") DO UPDATE SET "hits" = excluded."hits", "_seq" = excluded."_seq", "_op" = excluded."_op", "_valid_from" = excluded."_valid_from", "_run" = excluded."_run", "_hash" = excluded."_hash" WHERE c._seq <> excluded._seq OR (c."hits", c."_seq", c."_op", c."_valid_from", c."_run", c."_hash") IS DISTINCT FROM (excluded."hits", excluded."_seq", excluded."_op", excluded."_valid_from", excluded."_run", excluded."_hash");
PERFORM setval('"public"."_garner_6_seq"', (SELECT max(a._seq) FROM added a)) FROM "public"."_garner_6_seq" s WHERE s.last_value <= (SELECT max(a._seq) FROM added a);
PERFORM set_config('garner.writing', '', true);
RETURN NULL;
END$$;


--
-- Name: _garner_7_keep(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public._garner_7_keep() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$#variable_conflict use_column
BEGIN
IF TG_WHEN = 'BEFORE' THEN
  UPDATE "public"."_garner_upkeep" SET drifted = drifted OR TG_NARGS > 0 WHERE id = 7;
  RETURN NULL;
END IF;
PERFORM set_config('garner.writing', 'on', true);
UPDATE "public"."offers_history" SET _op = 'update' WHERE _seq = ANY (ARRAY(
  SELECT a._seq FROM added a WHERE a._op = 'insert' AND a._hash IS NULL AND 'delete' <> (
    SELECT p._op FROM "public"."offers_history" p WHERE p."id" = a."id" AND (p._valid_from, p._seq) < (a._valid_from, a._seq)
    ORDER BY p._valid_from DESC, p._seq DESC LIMIT 1)));
DELETE FROM "public"."offers" WHERE ctid = ANY (ARRAY(
  SELECT c.ctid FROM "public"."offers_history" h, LATERAL (SELECT c.ctid FROM "public"."offers" c WHERE c."id" = h."id" OFFSET 0) c WHERE h._op = 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."offers_history" n WHERE n."id" = h."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)));
INSERT INTO "public"."offers" AS c ("id", "rent", "_seq", "_op", "_valid_from", "_run", "_hash") SELECT h."id", h."rent", h."_seq", h."_op", h."_valid_from", h."_run", h."_hash" FROM "public"."offers_history" h WHERE h._op <> 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."offers_history" n WHERE n."id" = h."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)
ON CONFLICT ("id") DO UPDATE SET "rent" = excluded."rent", "_seq" = excluded."_seq", "_op" = excluded."_op", "_valid_from" = excluded."_valid_from", "_run" = excluded."_run", "_hash" = excluded."_hash" WHERE c._seq <> excluded._seq OR (c."rent", c."_seq", c."_op", c."_valid_from", c."_run", c."_hash") IS DISTINCT FROM (excluded."rent", excluded."_seq", excluded."_op", excluded."_valid_from", excluded."_run", excluded."_hash");
PERFORM setval('"public"."_garner_7_seq"', (SELECT max(a._seq) FROM added a)) FROM "public"."_garner_7_seq" s WHERE s.last_value <= (SELECT max(a._seq) FROM added a);
PERFORM set_config('garner.writing', '', true);
RETURN NULL;
END$$;


--
-- Name: _garner_8_keep(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public._garner_8_keep() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$#variable_conflict use_column
BEGIN
IF TG_WHEN = 'BEFORE' THEN
  UPDATE "public"."_garner_upkeep" SET drifted = drifted OR TG_NARGS > 0 WHERE id = 8;
  RETURN NULL;
END IF;
PERFORM set_config('garner.writing', 'on', true);
UPDATE "public"."orders_history" SET _op = 'update' WHERE _seq = ANY (ARRAY(
  SELECT a._seq FROM added a WHERE a._op = 'insert' AND a._hash IS NULL AND 'delete' <> (
    SELECT p._op FROM "public"."orders_history" p WHERE p."id" = a."id" AND (p._valid_from, p._seq) < (a._valid_from, a._seq)
    ORDER BY p._valid_from DESC, p._seq DESC LIMIT 1)));
DELETE FROM "public"."orders" WHERE ctid = ANY (ARRAY(
  SELECT c.ctid FROM "public"."orders_history" h, LATERAL (SELECT c.ctid FROM "public"."orders" c WHERE c."id" = h."id" OFFSET 0) c WHERE h._op = 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."orders_history" n WHERE n."id" = h."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)));
INSERT INTO "public"."orders" AS c ("id", "total", "changed", "_seq", "_op", "_valid_from", "_run", "_hash") SELECT h."id", h."total", h."changed", h."_seq", h."_op", h."_valid_from", h."_run", h."_hash" FROM "public"."orders_history" h WHERE h._op <> 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."orders_history" n WHERE n."id" = h."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)
ON CONFLICT ("id") DO UPDATE SET "total" = excluded."total", "changed" = excluded."changed", "_seq" = excluded."_seq", "_op" = excluded."_op", "_valid_from" = excluded."_valid_from", "_run" = excluded."_run", "_hash" = excluded."_hash" WHERE c._seq <> excluded._seq OR (c."total", c."changed", c."_seq", c."_op", c."_valid_from", c."_run", c."_hash") IS DISTINCT FROM (excluded."total", excluded."changed", excluded."_seq", excluded."_op", excluded."_valid_from", excluded."_run", excluded."_hash");
PERFORM setval('"public"."_garner_8_seq"', (SELECT max(a._seq) FROM added a)) FROM "public"."_garner_8_seq" s WHERE s.last_value <= (SELECT max(a._seq) FROM added a);
PERFORM set_config('garner.writing', '', true);
RETURN NULL;
END$$;


--
-- Name: _garner_9_keep(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public._garner_9_keep() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$#variable_conflict use_column
BEGIN
IF TG_WHEN = 'BEFORE' THEN
  UPDATE "public"."_garner_upkeep" SET drifted = drifted OR TG_NARGS > 0 WHERE id = 9;
  RETURN NULL;
END IF;
PERFORM set_config('garner.writing', 'on', true);
UPDATE "public"."pim_songs_history" SET _op = 'update' WHERE _seq = ANY (ARRAY(
  SELECT a._seq FROM added a WHERE a._op = 'insert' AND a._hash IS NULL AND 'delete' <> (
    SELECT p._op FROM "public"."pim_songs_history" p WHERE p."id" = a."id" AND (p._valid_from, p._seq) < (a._valid_from, a._seq)
    ORDER BY p._valid_from DESC, p._seq DESC LIMIT 1)));
DELETE FROM "public"."pim_songs" WHERE ctid = ANY (ARRAY(
  SELECT c.ctid FROM "public"."pim_songs_history" h, LATERAL (SELECT c.ctid FROM "public"."pim_songs" c WHERE c."id" = h."id" OFFSET 0) c WHERE h._op = 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."pim_songs_history" n WHERE n."id" = h."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)));
INSERT INTO "public"."pim_songs" AS c ("id", "title", "duration", "final", "archived", "_seq", "_op", "_valid_from", "_run", "_hash") SELECT h."id", h."title", h."duration", h."final", h."archived", h."_seq", h."_op", h."_valid_from", h."_run", h."_hash" FROM "public"."pim_songs_history" h WHERE h._op <> 'delete' AND h._seq = ANY (ARRAY(SELECT a._seq FROM added a)) AND h._seq = (SELECT n._seq FROM "public"."pim_songs_history" n WHERE n."id" = h."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1)
ON CONFLICT ("id") DO UPDATE SET "title" = excluded."title", "duration" = excluded."duration", "final" = excluded."final", "archived" = excluded."archived", "_seq" = excluded."_seq", "_op" = excluded."_op", "_valid_from" = excluded."_valid_from", "_run" = excluded."_run", "_hash" = excluded."_hash" WHERE c._seq <> excluded._seq OR (c."title", c."duration", c."final", c."archived", c."_seq", c."_op", c."_valid_from", c."_run", c."_hash") IS DISTINCT FROM (excluded."title", excluded."duration", excluded."final", excluded."archived", excluded."_seq", excluded."_op", excluded."_valid_from", excluded."_run", excluded."_hash");
PERFORM setval('"public"."_garner_9_seq"', (SELECT max(a._seq) FROM added a)) FROM "public"."_garner_9_seq" s WHERE s.last_value <= (SELECT max(a._seq) FROM added a);
PERFORM set_config('garner.writing', '', true);
RETURN NULL;
END$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: pim_albums_history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pim_albums_history (
    id bigint NOT NULL,
    name jsonb,
    rating numeric,
    final boolean,
    archived boolean,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    _run bigint
);


--
-- Name: _garner_10_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.pim_albums_history ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public._garner_10_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: pim_songs_album_history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pim_songs_album_history (
    from_id bigint NOT NULL,
    to_id bigint NOT NULL,
    "position" bigint,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    _run bigint
);


--
-- Name: _garner_11_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.pim_songs_album_history ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public._garner_11_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: sample_history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sample_history (
    uuid text NOT NULL COLLATE pg_catalog."C",
    ul bigint,
    name text COLLATE pg_catalog."C",
    message_time timestamp with time zone,
    message_parent_type text COLLATE pg_catalog."C",
    message_parent_id text COLLATE pg_catalog."C",
    message_position text COLLATE pg_catalog."C",
    _given text COLLATE pg_catalog."C",
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    _run bigint
);


--
-- Name: _garner_12_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.sample_history ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public._garner_12_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: tube_history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.tube_history (
    uuid text NOT NULL COLLATE pg_catalog."C",
    wells jsonb,
    message_time timestamp with time zone,
    _given text COLLATE pg_catalog."C",
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    _run bigint
);


--
-- Name: _garner_13_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.tube_history ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public._garner_13_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: rents_history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.rents_history (
    id bigint NOT NULL,
    rent bigint,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    _run bigint
);


--
-- Name: _garner_14_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.rents_history ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public._garner_14_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: stock_staff_history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.stock_staff_history (
    site text NOT NULL COLLATE pg_catalog."C",
    sku bigint NOT NULL,
    note text COLLATE pg_catalog."C",
    edited_by text COLLATE pg_catalog."C",
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    _run bigint
);


--
-- Name: _garner_15_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.stock_staff_history ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public._garner_15_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: types_history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.types_history (
    id bigint NOT NULL,
    flag boolean,
    count bigint,
    price numeric,
    ratio double precision,
    day date,
    moment timestamp without time zone,
    instant timestamp with time zone,
    note text COLLATE pg_catalog."C",
    doc jsonb,
    raw bytea,
    unused text COLLATE pg_catalog."C",
    code text COLLATE pg_catalog."C",
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    _run bigint
);


--
-- Name: _garner_1_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.types_history ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public._garner_1_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: historic_stock; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.historic_stock (
    site text NOT NULL COLLATE pg_catalog."C",
    sku bigint NOT NULL,
    qty bigint,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    _run bigint,
    bin text COLLATE pg_catalog."C"
);


--
-- Name: _garner_2_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.historic_stock ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public._garner_2_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: notes_history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.notes_history (
    who text COLLATE pg_catalog."C",
    said text COLLATE pg_catalog."C",
    _key bigint DEFAULT uuid_hash_extended(gen_random_uuid(), (0)::bigint) NOT NULL,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    _run bigint
);


--
-- Name: _garner_3_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.notes_history ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public._garner_3_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: events_history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events_history (
    id bigint NOT NULL,
    at timestamp with time zone,
    state text COLLATE pg_catalog."C",
    owner text COLLATE pg_catalog."C",
    _given text COLLATE pg_catalog."C",
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    _run bigint
);


--
-- Name: _garner_4_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.events_history ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public._garner_4_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: people_history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.people_history (
    email text NOT NULL COLLATE pg_catalog."C",
    age bigint,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    _run bigint
);


--
-- Name: _garner_5_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.people_history ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public._garner_5_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: pages_history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pages_history (
    url text NOT NULL COLLATE pg_catalog."C",
    hits bigint,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    _run bigint
);


--
-- Name: _garner_6_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.pages_history ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public._garner_6_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: offers_history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.offers_history (
    id bigint NOT NULL,
    rent bigint,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    _run bigint
);


--
-- Name: _garner_7_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.offers_history ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public._garner_7_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: orders_history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.orders_history (
    id bigint NOT NULL,
    total bigint,
    changed bigint,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    _run bigint
);


--
-- Name: _garner_8_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.orders_history ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public._garner_8_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: pim_songs_history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pim_songs_history (
    id bigint NOT NULL,
    title text COLLATE pg_catalog."C",
    duration bigint,
    final boolean,
    archived boolean,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    _run bigint
);


--
-- Name: _garner_9_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.pim_songs_history ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public._garner_9_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: _garner_archive; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._garner_archive (
    mailbox bigint NOT NULL,
    part bigint NOT NULL,
    messages bytea
);
ALTER TABLE ONLY public._garner_archive ALTER COLUMN messages SET STORAGE EXTERNAL;


--
-- Name: _garner_cursors; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._garner_cursors (
    table_id bigint NOT NULL,
    run bigint NOT NULL,
    n bigint NOT NULL,
    pipeline text COLLATE pg_catalog."C",
    config text COLLATE pg_catalog."C",
    kind text COLLATE pg_catalog."C",
    name text COLLATE pg_catalog."C",
    "position" text COLLATE pg_catalog."C"
);


--
-- Name: _garner_digest; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._garner_digest (
    table_id bigint NOT NULL,
    part bigint NOT NULL,
    entries bytea
);
ALTER TABLE ONLY public._garner_digest ALTER COLUMN entries SET STORAGE EXTERNAL;


--
-- Name: _garner_forgotten; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._garner_forgotten (
    table_id bigint,
    key_hash text COLLATE pg_catalog."C"
);


--
-- Name: _garner_format; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._garner_format (
    version bigint NOT NULL
);


--
-- Name: _garner_held; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._garner_held (
    mailbox bigint NOT NULL,
    due bigint NOT NULL,
    id bigint NOT NULL,
    reason text COLLATE pg_catalog."C",
    messages bytea
);
ALTER TABLE ONLY public._garner_held ALTER COLUMN messages SET STORAGE EXTERNAL;


--
-- Name: _garner_origins; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._garner_origins (
    table_id bigint NOT NULL,
    part bigint NOT NULL,
    entries bytea
);
ALTER TABLE ONLY public._garner_origins ALTER COLUMN entries SET STORAGE EXTERNAL;


--
-- Name: _garner_rejects; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._garner_rejects (
    id bigint NOT NULL,
    run bigint,
    table_id bigint,
    table_name text COLLATE pg_catalog."C",
    pipeline text COLLATE pg_catalog."C",
    source text COLLATE pg_catalog."C",
    line bigint,
    column_name text COLLATE pg_catalog."C",
    reason text COLLATE pg_catalog."C",
    raw text COLLATE pg_catalog."C",
    raw_bytes bytea,
    key_hash text COLLATE pg_catalog."C",
    record text COLLATE pg_catalog."C"
);
ALTER TABLE ONLY public._garner_rejects ALTER COLUMN raw_bytes SET STORAGE EXTERNAL;


--
-- Name: _garner_runs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._garner_runs (
    run bigint NOT NULL,
    table_id bigint NOT NULL,
    table_name text COLLATE pg_catalog."C",
    started_at timestamp with time zone,
    pipeline text COLLATE pg_catalog."C",
    source text COLLATE pg_catalog."C",
    undoes bigint,
    inserted bigint,
    updated bigint,
    deleted bigint,
    unchanged bigint,
    rejected bigint,
    valid_from bigint,
    after_seq bigint,
    last_seq bigint
);


--
-- Name: _garner_seen; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._garner_seen (
    high bigint NOT NULL,
    low bigint NOT NULL
);


--
-- Name: _garner_tables; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._garner_tables (
    id bigint NOT NULL,
    name text COLLATE pg_catalog."C",
    definition text COLLATE pg_catalog."C"
);


--
-- Name: _garner_trail; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._garner_trail (
    mailbox bigint NOT NULL,
    last bigint NOT NULL,
    acknowledged bigint,
    hashes bytea
);
ALTER TABLE ONLY public._garner_trail ALTER COLUMN hashes SET STORAGE EXTERNAL;


--
-- Name: _garner_upkeep; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._garner_upkeep (
    id bigint NOT NULL,
    drifted boolean NOT NULL,
    triggers text,
    view text
);


--
-- Name: _garner_users; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._garner_users (
    id bigint NOT NULL,
    name text COLLATE pg_catalog."C",
    role text COLLATE pg_catalog."C",
    organisation text COLLATE pg_catalog."C",
    password_hash text COLLATE pg_catalog."C",
    token_hash text COLLATE pg_catalog."C"
);


--
-- Name: current_stock; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.current_stock (
    site text NOT NULL COLLATE pg_catalog."C",
    sku bigint NOT NULL,
    qty bigint,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone NOT NULL,
    _run bigint,
    bin text COLLATE pg_catalog."C"
)
WITH (fillfactor='94');


--
-- Name: events; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events (
    id bigint NOT NULL,
    at timestamp with time zone,
    state text COLLATE pg_catalog."C",
    owner text COLLATE pg_catalog."C",
    _given text COLLATE pg_catalog."C",
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone NOT NULL,
    _run bigint
)
WITH (fillfactor='94');


--
-- Name: events_versions; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.events_versions AS
 SELECT v.id,
    v.at,
    v.state,
    v.owner,
    v._given,
    v._seq,
    v._op,
    v._valid_from,
    v._run,
    v._hash,
    v._valid_to
   FROM ( SELECT h.id,
            h.at,
            h.state,
            h.owner,
            h._given,
            h._seq,
            h._op,
            h._valid_from,
            h._run,
            h._hash,
            lead(h._valid_from) OVER (PARTITION BY h.id ORDER BY h._valid_from, h._seq) AS _valid_to
           FROM public.events_history h) v
  WHERE ((v._op <> 'delete'::text) AND ((v._valid_to IS NULL) OR (v._valid_to <> v._valid_from)));


--
-- Name: notes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.notes (
    who text COLLATE pg_catalog."C",
    said text COLLATE pg_catalog."C",
    _key bigint NOT NULL,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone NOT NULL,
    _run bigint
)
WITH (fillfactor='94');


--
-- Name: notes_versions; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.notes_versions AS
 SELECT v.who,
    v.said,
    v._key,
    v._seq,
    v._op,
    v._valid_from,
    v._run,
    v._hash,
    v._valid_to
   FROM ( SELECT h.who,
            h.said,
            h._key,
            h._seq,
            h._op,
            h._valid_from,
            h._run,
            h._hash,
            lead(h._valid_from) OVER (PARTITION BY h._key ORDER BY h._valid_from, h._seq) AS _valid_to
           FROM public.notes_history h) v
  WHERE ((v._op <> 'delete'::text) AND ((v._valid_to IS NULL) OR (v._valid_to <> v._valid_from)));


--
-- Name: offers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.offers (
    id bigint NOT NULL,
    rent bigint,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone NOT NULL,
    _run bigint
)
WITH (fillfactor='94');


--
-- Name: offers_versions; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.offers_versions AS
 SELECT v.id,
    v.rent,
    v._seq,
    v._op,
    v._valid_from,
    v._run,
    v._hash,
    v._valid_to
   FROM ( SELECT h.id,
            h.rent,
            h._seq,
            h._op,
            h._valid_from,
            h._run,
            h._hash,
            lead(h._valid_from) OVER (PARTITION BY h.id ORDER BY h._valid_from, h._seq) AS _valid_to
           FROM public.offers_history h) v
  WHERE ((v._op <> 'delete'::text) AND ((v._valid_to IS NULL) OR (v._valid_to <> v._valid_from)));


--
-- Name: orders; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.orders (
    id bigint NOT NULL,
    total bigint,
    changed bigint,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone NOT NULL,
    _run bigint
)
WITH (fillfactor='94');


--
-- Name: orders_versions; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.orders_versions AS
 SELECT v.id,
    v.total,
    v.changed,
    v._seq,
    v._op,
    v._valid_from,
    v._run,
    v._hash,
    v._valid_to
   FROM ( SELECT h.id,
            h.total,
            h.changed,
            h._seq,
            h._op,
            h._valid_from,
            h._run,
            h._hash,
            lead(h._valid_from) OVER (PARTITION BY h.id ORDER BY h._valid_from, h._seq) AS _valid_to
           FROM public.orders_history h) v
  WHERE ((v._op <> 'delete'::text) AND ((v._valid_to IS NULL) OR (v._valid_to <> v._valid_from)));


--
-- Name: pages; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pages (
    url text NOT NULL COLLATE pg_catalog."C",
    hits bigint,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone NOT NULL,
    _run bigint
)
WITH (fillfactor='94');


--
-- Name: pages_versions; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.pages_versions AS
 SELECT v.url,
    v.hits,
    v._seq,
    v._op,
    v._valid_from,
    v._run,
    v._hash,
    v._valid_to
   FROM ( SELECT h.url,
            h.hits,
            h._seq,
            h._op,
            h._valid_from,
            h._run,
            h._hash,
            lead(h._valid_from) OVER (PARTITION BY h.url ORDER BY h._valid_from, h._seq) AS _valid_to
           FROM public.pages_history h) v
  WHERE ((v._op <> 'delete'::text) AND ((v._valid_to IS NULL) OR (v._valid_to <> v._valid_from)));


--
-- Name: people; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.people (
    email text NOT NULL COLLATE pg_catalog."C",
    age bigint,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone NOT NULL,
    _run bigint
)
WITH (fillfactor='94');


--
-- Name: people_versions; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.people_versions AS
 SELECT v.email,
    v.age,
    v._seq,
    v._op,
    v._valid_from,
    v._run,
    v._hash,
    v._valid_to
   FROM ( SELECT h.email,
            h.age,
            h._seq,
            h._op,
            h._valid_from,
            h._run,
            h._hash,
            lead(h._valid_from) OVER (PARTITION BY h.email ORDER BY h._valid_from, h._seq) AS _valid_to
           FROM public.people_history h) v
  WHERE ((v._op <> 'delete'::text) AND ((v._valid_to IS NULL) OR (v._valid_to <> v._valid_from)));


--
-- Name: pim_albums; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pim_albums (
    id bigint NOT NULL,
    name jsonb,
    rating numeric,
    final boolean,
    archived boolean,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone NOT NULL,
    _run bigint
)
WITH (fillfactor='94');


--
-- Name: pim_albums_versions; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.pim_albums_versions AS
 SELECT v.id,
    v.name,
    v.rating,
    v.final,
    v.archived,
    v._seq,
    v._op,
    v._valid_from,
    v._run,
    v._hash,
    v._valid_to
   FROM ( SELECT h.id,
            h.name,
            h.rating,
            h.final,
            h.archived,
            h._seq,
            h._op,
            h._valid_from,
            h._run,
            h._hash,
            lead(h._valid_from) OVER (PARTITION BY h.id ORDER BY h._valid_from, h._seq) AS _valid_to
           FROM public.pim_albums_history h) v
  WHERE ((v._op <> 'delete'::text) AND ((v._valid_to IS NULL) OR (v._valid_to <> v._valid_from)));


--
-- Name: pim_songs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pim_songs (
    id bigint NOT NULL,
    title text COLLATE pg_catalog."C",
    duration bigint,
    final boolean,
    archived boolean,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone NOT NULL,
    _run bigint
)
WITH (fillfactor='94');


--
-- Name: pim_songs_album; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pim_songs_album (
    from_id bigint NOT NULL,
    to_id bigint NOT NULL,
    "position" bigint,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone NOT NULL,
    _run bigint
)
WITH (fillfactor='94');


--
-- Name: pim_songs_album_versions; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.pim_songs_album_versions AS
 SELECT v.from_id,
    v.to_id,
    v."position",
    v._seq,
    v._op,
    v._valid_from,
    v._run,
    v._hash,
    v._valid_to
   FROM ( SELECT h.from_id,
            h.to_id,
            h."position",
            h._seq,
            h._op,
            h._valid_from,
            h._run,
            h._hash,
            lead(h._valid_from) OVER (PARTITION BY h.from_id, h.to_id ORDER BY h._valid_from, h._seq) AS _valid_to
           FROM public.pim_songs_album_history h) v
  WHERE ((v._op <> 'delete'::text) AND ((v._valid_to IS NULL) OR (v._valid_to <> v._valid_from)));


--
-- Name: pim_songs_versions; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.pim_songs_versions AS
 SELECT v.id,
    v.title,
    v.duration,
    v.final,
    v.archived,
    v._seq,
    v._op,
    v._valid_from,
    v._run,
    v._hash,
    v._valid_to
   FROM ( SELECT h.id,
            h.title,
            h.duration,
            h.final,
            h.archived,
            h._seq,
            h._op,
            h._valid_from,
            h._run,
            h._hash,
            lead(h._valid_from) OVER (PARTITION BY h.id ORDER BY h._valid_from, h._seq) AS _valid_to
           FROM public.pim_songs_history h) v
  WHERE ((v._op <> 'delete'::text) AND ((v._valid_to IS NULL) OR (v._valid_to <> v._valid_from)));


--
-- Name: rents; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.rents (
    id bigint NOT NULL,
    rent bigint,
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone NOT NULL,
    _run bigint
)
WITH (fillfactor='94');


--
-- Name: rents_versions; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.rents_versions AS
 SELECT v.id,
    v.rent,
    v._seq,
    v._op,
    v._valid_from,
    v._run,
    v._hash,
    v._valid_to
   FROM ( SELECT h.id,
            h.rent,
            h._seq,
            h._op,
            h._valid_from,
            h._run,
            h._hash,
            lead(h._valid_from) OVER (PARTITION BY h.id ORDER BY h._valid_from, h._seq) AS _valid_to
           FROM public.rents_history h) v
  WHERE ((v._op <> 'delete'::text) AND ((v._valid_to IS NULL) OR (v._valid_to <> v._valid_from)));


--
-- Name: sample; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sample (
    uuid text NOT NULL COLLATE pg_catalog."C",
    ul bigint,
    name text COLLATE pg_catalog."C",
    message_time timestamp with time zone,
    message_parent_type text COLLATE pg_catalog."C",
    message_parent_id text COLLATE pg_catalog."C",
    message_position text COLLATE pg_catalog."C",
    _given text COLLATE pg_catalog."C",
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone NOT NULL,
    _run bigint
)
WITH (fillfactor='94');


--
-- Name: sample_versions; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.sample_versions AS
 SELECT v.uuid,
    v.ul,
    v.name,
    v.message_time,
    v.message_parent_type,
    v.message_parent_id,
    v.message_position,
    v._given,
    v._seq,
    v._op,
    v._valid_from,
    v._run,
    v._hash,
    v._valid_to
   FROM ( SELECT h.uuid,
            h.ul,
            h.name,
            h.message_time,
            h.message_parent_type,
            h.message_parent_id,
            h.message_position,
            h._given,
            h._seq,
            h._op,
            h._valid_from,
            h._run,
            h._hash,
            lead(h._valid_from) OVER (PARTITION BY h.uuid ORDER BY h._valid_from, h._seq) AS _valid_to
           FROM public.sample_history h) v
  WHERE ((v._op <> 'delete'::text) AND ((v._valid_to IS NULL) OR (v._valid_to <> v._valid_from)));


--
-- Name: stock_staff; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.stock_staff (
    site text NOT NULL COLLATE pg_catalog."C",
    sku bigint NOT NULL,
    note text COLLATE pg_catalog."C",
    edited_by text COLLATE pg_catalog."C",
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone NOT NULL,
    _run bigint
)
WITH (fillfactor='94');


--
-- Name: stock_staff_versions; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.stock_staff_versions AS
 SELECT v.site,
    v.sku,
    v.note,
    v.edited_by,
    v._seq,
    v._op,
    v._valid_from,
    v._run,
    v._hash,
    v._valid_to
   FROM ( SELECT h.site,
            h.sku,
            h.note,
            h.edited_by,
            h._seq,
            h._op,
            h._valid_from,
            h._run,
            h._hash,
            lead(h._valid_from) OVER (PARTITION BY h.site, h.sku ORDER BY h._valid_from, h._seq) AS _valid_to
           FROM public.stock_staff_history h) v
  WHERE ((v._op <> 'delete'::text) AND ((v._valid_to IS NULL) OR (v._valid_to <> v._valid_from)));


--
-- Name: stock_versions; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.stock_versions AS
 SELECT v.site,
    v.sku,
    v.qty,
    v._seq,
    v._op,
    v._valid_from,
    v._run,
    v._hash,
    v._valid_to,
    v.bin
   FROM ( SELECT h.site,
            h.sku,
            h.qty,
            h.bin,
            h._seq,
            h._op,
            h._valid_from,
            h._run,
            h._hash,
            lead(h._valid_from) OVER (PARTITION BY h.site, h.sku ORDER BY h._valid_from, h._seq) AS _valid_to
           FROM public.historic_stock h) v
  WHERE ((v._op <> 'delete'::text) AND ((v._valid_to IS NULL) OR (v._valid_to <> v._valid_from)));


--
-- Name: tube; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.tube (
    uuid text NOT NULL COLLATE pg_catalog."C",
    wells jsonb,
    message_time timestamp with time zone,
    _given text COLLATE pg_catalog."C",
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone NOT NULL,
    _run bigint
)
WITH (fillfactor='94');


--
-- Name: tube_versions; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.tube_versions AS
 SELECT v.uuid,
    v.wells,
    v.message_time,
    v._given,
    v._seq,
    v._op,
    v._valid_from,
    v._run,
    v._hash,
    v._valid_to
   FROM ( SELECT h.uuid,
            h.wells,
            h.message_time,
            h._given,
            h._seq,
            h._op,
            h._valid_from,
            h._run,
            h._hash,
            lead(h._valid_from) OVER (PARTITION BY h.uuid ORDER BY h._valid_from, h._seq) AS _valid_to
           FROM public.tube_history h) v
  WHERE ((v._op <> 'delete'::text) AND ((v._valid_to IS NULL) OR (v._valid_to <> v._valid_from)));


--
-- Name: types; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.types (
    id bigint NOT NULL,
    flag boolean,
    count bigint,
    price numeric,
    ratio double precision,
    day date,
    moment timestamp without time zone,
    instant timestamp with time zone,
    note text COLLATE pg_catalog."C",
    doc jsonb,
    raw bytea,
    unused text COLLATE pg_catalog."C",
    code text COLLATE pg_catalog."C",
    _seq bigint NOT NULL,
    _hash bigint,
    _op text DEFAULT 'insert'::text NOT NULL COLLATE pg_catalog."C",
    _valid_from timestamp with time zone NOT NULL,
    _run bigint
)
WITH (fillfactor='94');


--
-- Name: types_versions; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.types_versions AS
 SELECT v.id,
    v.flag,
    v.count,
    v.price,
    v.ratio,
    v.day,
    v.moment,
    v.instant,
    v.note,
    v.doc,
    v.raw,
    v.unused,
    v.code,
    v._seq,
    v._op,
    v._valid_from,
    v._run,
    v._hash,
    v._valid_to
   FROM ( SELECT h.id,
            h.flag,
            h.count,
            h.price,
            h.ratio,
            h.day,
            h.moment,
            h.instant,
            h.note,
            h.doc,
            h.raw,
            h.unused,
            h.code,
            h._seq,
            h._op,
            h._valid_from,
            h._run,
            h._hash,
            lead(h._valid_from) OVER (PARTITION BY h.id ORDER BY h._valid_from, h._seq) AS _valid_to
           FROM public.types_history h) v
  WHERE ((v._op <> 'delete'::text) AND ((v._valid_to IS NULL) OR (v._valid_to <> v._valid_from)));


--
-- Data for Name: _garner_archive; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._garner_archive (mailbox, part, messages) FROM stdin;
8077203401336945719	1	\\x9803f06b60c47b8030bc65009f75ff6e42b890fcc4e0e08a1a6406000000003e7b2264617465223a22323032342d30322d30325430303a30303a30305a222c2273616d706c65223a7b2275756964223a227331222c22756c223a32307d7d00faa51300dfba6500fa28c8598817b3a6cb195b004d15000a003115001f9031302c226e616d65223a226669727374227d7d00ed742f0082bd65008e66fd5684e8f8c4cc196a006515000a0033150005087475622ec300687431222c2277656c6c73223a7b224131223a5b7b2273616d706c6501110d260473320de960357d7d5d7d7d7d001a8aba80d3be6500a38693c084f4156ccd0dec0c0100003415000a00341500160c227d7d00
\.


--
-- Data for Name: _garner_cursors; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._garner_cursors (table_id, run, n, pipeline, config, kind, name, "position") FROM stdin;
3	5	0		0d10c4937d49446e13b83cd6c7c618b8	input	rows:8c556563b1b98e31	notes.csv
3	5	1		0d10c4937d49446e13b83cd6c7c618b8	input	raw:6ee1b4f220de0aed	notes.csv
7	9	0	offers	214415cc561e100828c97df862f62718	file	inbox/1.csv	557a98d5cf59e1d3e31f1cf4bfdc4fb7
7	9	1	offers	214415cc561e100828c97df862f62718	file	inbox/2.csv	200b3799b4e7cdbee20c3bb184f90ce9
8	10	0	orders	7fdf37f63754aa5baae1b1be33d94bac	source		{"since":{"Data":"MjAw","Kind":"int"},"seen":[4399996408909129383]}
0	12	0	lab	ba4960ceab915d2a20aef374262629b6	file	messages.jsonl	4 13822300243518885670
0	12	1	lab	a3bdb5b6547c5f9a07037459fad9fe1a	file	messages.jsonl	e067132f1591c887ca30f2db9446168f
\.


--
-- Data for Name: _garner_digest; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._garner_digest (table_id, part, entries) FROM stdin;
1	1	\\xc22b6dd4713dd27c0107df9b9d2ec0c26601d951c5e09d7c1af602
2	1	\\x859ad839f9307abb03e6d0a940d2427a6702611f89dabf8bee9501130775cb79b163ce018de046c0453f2d3601
3	1	\\x01000000000000000101000000000000000129e92498772f619c01
6	1	\\x822d2bd290f324e001f8eb6b108a0f9fed01
7	1	\\x7ccc0f7220cb841501d591d5537dfe7ba301
7	2	\\x000000000000000002f5bd07b9d704c3ba01
14	1	\\x7ccc0f7220cb841501d591d5537dfe7ba301
7	3	\\x010000000000000004
\.


--
-- Data for Name: _garner_forgotten; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._garner_forgotten (table_id, key_hash) FROM stdin;
5	aaa364113511aefa91a6ac7557fc0c505bba5b91923666984395314e67e6274f
\.


--
-- Data for Name: _garner_format; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._garner_format (version) FROM stdin;
1
\.


--
-- Data for Name: _garner_held; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._garner_held (mailbox, due, id, reason, messages) FROM stdin;
\.


--
-- Data for Name: _garner_origins; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._garner_origins (table_id, part, entries) FROM stdin;
12	1	\\xd13049453f5e279afa28c8598817b3a628000000d1304945d13049453f5e279a9f75ff6e42b890fc28000000d1304945ba4af3b3910b4bc78e66fd5684e8f8c44c000000bb4af3b3
13	1	\\x3cc32ac1fa3432c08e66fd5684e8f8c4260000003dc32ac1
\.


--
-- Data for Name: _garner_rejects; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._garner_rejects (id, run, table_id, table_name, pipeline, source, line, column_name, reason, raw, raw_bytes, key_hash, record) FROM stdin;
1	7	5	people		people.csv	3	age	"old" is not of type int; --null reads a word as empty, and --type gives the column another type	bo@example.org,old	\N	1c45bc1cbc45d5628470015e0a3eee49e5d15f66ba795bb2432c4cb2ab722b9c	{"run":7,"before":0,"after":2,"schema":{"Fields":[{"Name":"email","Path":null,"Type":"empty"},{"Name":"age","Path":null,"Type":"empty"}],"Documents":false,"EmptyText":false,"Semicolons":false,"Final":false,"Unit":"","Readings":null},"cells":["bo@example.org","old"],"kinds":[11,11],"key":["bo@example.org"]}
2	7	5	people		people.csv	5	email	the key is empty	,50	\N	\N	{"run":7,"before":0,"after":2,"schema":{"Fields":[{"Name":"email","Path":null,"Type":"empty"},{"Name":"age","Path":null,"Type":"empty"}],"Documents":false,"EmptyText":false,"Semicolons":false,"Final":false,"Unit":"","Readings":null},"cells":["","50"],"kinds":[0,11]}
3	9	7	offers	offers	inbox/2.csv	3	rent	no rent	3,-1	\N	34e3489c7bcc784350db93493b027d4f4b702e4a53c275c4ce081b466a44afd7	{"run":9,"part":1,"before":2,"after":3,"schema":{"Fields":[{"Name":"id","Path":null,"Type":"empty"},{"Name":"rent","Path":null,"Type":"empty"}],"Documents":false,"EmptyText":false,"Semicolons":false,"Final":false,"Unit":"","Readings":{"in 0 1 rent":{"Type":"int","Style":"","Known":false,"Whole":false,"Asked":false}}},"cells":["3","-1"],"kinds":[11,11],"key":["3"]}
4	12	0		lab	messages.jsonl	4	\N	sample, column "uuid": the key is empty	{"date":"2024-02-04T00:00:00Z","sample":{"uuid":""}}	\N	\N	\N
\.


--
-- Data for Name: _garner_runs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._garner_runs (run, table_id, table_name, started_at, pipeline, source, undoes, inserted, updated, deleted, unchanged, rejected, valid_from, after_seq, last_seq) FROM stdin;
1	1	types	2027-01-02 18:37:00.961612+00		types-1.csv	\N	3	0	0	0	0	1704067200000000	0	3
2	1	types	2027-01-02 18:37:01.057324+00		types-2.csv	\N	0	1	0	2	0	1706745600000000	3	4
3	2	stock	2027-01-02 18:37:01.128662+00		stock-1.csv	\N	5	0	0	0	0	1704067200000000	0	5
4	2	stock	2027-01-02 18:37:01.192335+00		stock-2.csv	\N	1	2	1	2	0	1706745600000000	5	9
5	3	notes	2027-01-02 18:37:01.254362+00		notes.csv	\N	3	0	0	0	0	1798915021254362	0	3
6	4	events	2027-01-02 18:37:01.348697+00		events.jsonl	\N	2	1	1	0	0	1798915021348697	0	4
7	5	people	2027-01-02 18:37:01.396544+00		people.csv	\N	2	0	0	0	2	1798915021396544	0	2
8	6	pages	2027-01-02 18:37:01.500181+00		pages.csv	\N	2	0	0	0	0	1798915021500181	0	2
9	7	offers	2027-01-02 18:37:01.623917+00	offers	inbox/1.csv, inbox/2.csv	\N	2	1	0	0	1	1798915021623917	0	3
10	8	orders	2027-01-02 18:37:01.736325+00	orders	sql table orders	\N	2	0	0	0	0	1798915021736325	0	2
11	9	pim_songs	2027-01-02 18:37:01.809016+00	music	music.json, table songs	\N	5	0	0	0	0	1798915021809016	0	5
11	10	pim_albums	2027-01-02 18:37:01.809016+00	music	music.json, table albums	\N	3	0	0	0	0	1798915021809016	0	3
11	11	pim_songs_album	2027-01-02 18:37:01.809016+00	music	music.json, table songs.album	\N	4	0	0	0	0	1798915021809016	0	4
12	0		2027-01-02 18:37:02.16978+00	lab	messages	\N	0	0	0	0	1	1798915022169780	0	0
12	12	sample	2027-01-02 18:37:02.16978+00	lab	messages.jsonl	\N	2	1	0	0	0	1798915022169780	0	3
12	13	tube	2027-01-02 18:37:02.16978+00	lab	messages.jsonl	\N	1	0	0	0	0	1798915022169780	0	1
13	14	rents	2027-01-02 18:37:02.303709+00		inbox/1.csv	\N	2	0	0	0	0	1704067200000000	0	2
14	15	stock_staff	2027-01-02 18:37:02.999763+00	(edit)	desk	\N	1	0	0	0	0	1798915022999763	0	1
15	7	offers	2027-01-02 18:37:03.081747+00	(form)	desk	\N	1	0	0	0	0	1798915023093065	3	4
\.


--
-- Data for Name: _garner_seen; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._garner_seen (high, low) FROM stdin;
28634439589537274	-6434773568193025798
28635889147823200	-247495384035789409
28637338694284525	-4253394192958658930
28638788254861850	-7788399981610895012
\.


--
-- Data for Name: _garner_tables; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._garner_tables (id, name, definition) FROM stdin;
1	types	{"current":"types","history":"types_history","view":"types_versions","columns":[{"name":"id","header":"id","source":"id","type":"int"},{"name":"flag","header":"flag","source":"flag","type":"bool"},{"name":"count","header":"count","source":"count","type":"int"},{"name":"price","header":"price","source":"price","type":"decimal","style":"point"},{"name":"ratio","header":"ratio","source":"ratio","type":"float","style":"point"},{"name":"day","header":"day","source":"day","type":"date","style":"dmy"},{"name":"moment","header":"moment","source":"moment","type":"timestamp"},{"name":"instant","header":"instant","source":"instant","type":"instant"},{"name":"note","header":"note","source":"note","type":"text"},{"name":"doc","header":"doc","source":"doc","type":"json","fixed":true},{"name":"raw","header":"raw","source":"raw","type":"bytes","fixed":true},{"name":"unused","header":"unused","source":"unused","type":"empty"},{"name":"code","header":"code","source":"code","type":"text","style":"point","was":"decimal","was_until":3}],"key":[0],"last_seq":4,"rows":3,"versions":4,"newest":1706745600000000,"revision":1,"salt":"CJ5Q6PJNSBNKQ5DP6AUUSSXDK2","digest":{"signature":"3450e1999ca2b243b7a297f321edcebe","parts":1,"entries":3}}
2	stock	{"current":"current_stock","history":"historic_stock","view":"stock_versions","columns":[{"name":"site","header":"site","source":"site","type":"text"},{"name":"sku","header":"sku","source":"sku","type":"int"},{"name":"qty","header":"qty","source":"qty","type":"int"},{"name":"bin","header":"bin","source":"bin","type":"text"}],"key":[0,1],"last_seq":9,"rows":5,"versions":9,"newest":1706745600000000,"deletes":true,"salt":"WA74YCOJNUHSSDSKTLGD36XXGL","digest":{"signature":"4fda348cac54111dba1d412d0e53c2eb","parts":1,"entries":5}}
3	notes	{"current":"notes","history":"notes_history","view":"notes_versions","columns":[{"name":"who","header":"who","source":"who","type":"text"},{"name":"said","header":"said","source":"said","type":"text"},{"name":"_key","type":"int"}],"key":[2],"last_seq":3,"rows":3,"versions":3,"newest":1798915021254362,"salt":"DGBYNS6RKCBXRZASUJW7AMHFJ5","digest":{"signature":"5bfad36fa402d08ff4d3cf1de816b3be","parts":1,"entries":3}}
4	events	{"current":"events","history":"events_history","view":"events_versions","columns":[{"name":"id","header":"id","source":"id","type":"int"},{"name":"at","header":"at","source":"at","type":"instant"},{"name":"state","header":"state","source":"state","type":"text"},{"name":"owner","header":"owner","source":"owner","type":"text"},{"name":"_given","type":"text"}],"key":[0],"time_column":"at","delete_when":"state=gone","last_seq":4,"rows":1,"versions":4,"newest":1704758400000000,"unordered":true,"deletes":true,"salt":"6PDLQI3FNWBCDN57QDTAMP6X7A"}
5	people	{"current":"people","history":"people_history","view":"people_versions","columns":[{"name":"email","header":"email","source":"email","type":"text"},{"name":"age","header":"age","source":"age","type":"int","fixed":true}],"key":[0],"last_seq":2,"rows":1,"versions":1,"newest":1798915021396544,"revision":1,"salt":"QLJP5ZRKUHWB5FZ34QJJDIF64J","forgotten":1}
6	pages	{"current":"pages","history":"pages_history","view":"pages_versions","columns":[{"name":"url","header":"url","source":"url","type":"text"},{"name":"hits","header":"hits","source":"hits","type":"int"}],"key":[0],"last_seq":2,"rows":2,"versions":2,"newest":1798915021500181,"salt":"XRORHLXOYPTTGRHI5T6A3QQYIE","digest":{"signature":"2431dee02c492eb935169ffd6cb30b8a","parts":1,"entries":2}}
8	orders	{"current":"orders","history":"orders_history","view":"orders_versions","columns":[{"name":"id","header":"id","source":"id","type":"int"},{"name":"total","header":"total","source":"total","type":"int"},{"name":"changed","header":"changed","source":"changed","type":"int"}],"key":[0],"last_seq":2,"rows":2,"versions":2,"newest":1798915021736325,"salt":"VTSXGPTFWGFMEOGLUG6IPWCUFW"}
9	pim_songs	{"current":"pim_songs","history":"pim_songs_history","view":"pim_songs_versions","columns":[{"name":"id","header":"id","source":"id","type":"int"},{"name":"title","header":"title","source":"title","type":"text"},{"name":"duration","header":"duration","source":"duration","type":"int"},{"name":"final","header":"final","source":"of the row\\u001efinal","type":"bool"},{"name":"archived","header":"archived","source":"of the row\\u001earchived","type":"bool"}],"key":[0],"links":[{"name":"album","column":"id","to":"pim_albums","to_column":"id","through":{"table":"pim_songs_album","from":"from_id","to":"to_id","order":"position"}}],"origin":"catalogue \\"pim_\\" \\"\\" [\\"songs\\"]","last_seq":5,"rows":5,"versions":5,"newest":1798915021809016,"salt":"F7PEH2HNAMNINBL4ASWNFRIJZB"}
7	offers	{"current":"offers","history":"offers_history","view":"offers_versions","columns":[{"name":"id","header":"id","source":"id","type":"int"},{"name":"rent","header":"rent","source":"rent","type":"int"}],"key":[0],"last_seq":4,"rows":3,"versions":4,"newest":1798915023093065,"salt":"A3SKF6JGQQMVXCXYZJRM274MW5","digest":{"signature":"5c094b4790aee330e5eb71d4f20f4cf6","parts":3,"entries":5}}
10	pim_albums	{"current":"pim_albums","history":"pim_albums_history","view":"pim_albums_versions","columns":[{"name":"id","header":"id","source":"id","type":"int"},{"name":"name","header":"name","source":"name","type":"json"},{"name":"rating","header":"rating","source":"rating","type":"decimal"},{"name":"final","header":"final","source":"of the row\\u001efinal","type":"bool"},{"name":"archived","header":"archived","source":"of the row\\u001earchived","type":"bool"}],"key":[0],"origin":"catalogue \\"pim_\\" \\"\\" [\\"albums\\"]","last_seq":3,"rows":3,"versions":3,"newest":1798915021809016,"salt":"EBXU6WLUU6ZDDLRW5AJ7J7FZ5L"}
11	pim_songs_album	{"current":"pim_songs_album","history":"pim_songs_album_history","view":"pim_songs_album_versions","columns":[{"name":"from_id","header":"from_id","source":"from_id","type":"int"},{"name":"to_id","header":"to_id","source":"to_id","type":"int"},{"name":"position","header":"position","source":"position","type":"int"}],"key":[0,1],"origin":"catalogue \\"pim_\\" \\"\\" [\\"songs\\" \\"album\\"]","last_seq":4,"rows":4,"versions":4,"newest":1798915021809016,"salt":"KCCBLDU27KTPZPBKI3V53PLBPS"}
12	sample	{"current":"sample","history":"sample_history","view":"sample_versions","columns":[{"name":"uuid","header":"uuid","source":"uuid","type":"text"},{"name":"ul","header":"ul","source":"ul","type":"int"},{"name":"name","header":"name","source":"name","type":"text"},{"name":"message_time","header":"message_time","source":"message_time","type":"instant"},{"name":"message_parent_type","header":"message_parent_type","source":"message_parent_type","type":"text"},{"name":"message_parent_id","header":"message_parent_id","source":"message_parent_id","type":"text"},{"name":"message_position","header":"message_position","source":"message_position","type":"text"},{"name":"_given","type":"text"}],"key":[0],"time_column":"message_time","delete_when":"message_deleted=true","last_seq":3,"rows":2,"versions":3,"newest":1706918400000000,"unordered":true,"resource":{"keys":["sample","samples"],"id":"uuid","types":["sample","samples","tube","tubes"]},"salt":"MVTWVSCO2JRHEJLHTC6ZCBZAY2"}
13	tube	{"current":"tube","history":"tube_history","view":"tube_versions","columns":[{"name":"uuid","header":"uuid","source":"uuid","type":"text"},{"name":"wells","header":"wells","source":"wells","type":"json"},{"name":"message_time","header":"message_time","source":"message_time","type":"instant"},{"name":"_given","type":"text"}],"key":[0],"time_column":"message_time","delete_when":"message_deleted=true","last_seq":1,"rows":1,"versions":1,"newest":1706918400000000,"unordered":true,"resource":{"keys":["tube","tubes"],"id":"uuid","types":["sample","samples","tube","tubes"]},"salt":"ASLB53H2GBPBKO6CKMDVWMXFFM"}
14	rents	{"current":"rents","history":"rents_history","view":"rents_versions","columns":[{"name":"id","header":"id","source":"id","type":"int"},{"name":"rent","header":"rent","source":"rent","type":"int"}],"key":[0],"last_seq":2,"rows":2,"versions":2,"newest":1704067200000000,"salt":"PW7HPVC2YMULTRLDJNKQLDZTYJ","digest":{"signature":"302865730140bc2eb8fec825b5c33105","parts":1,"entries":2}}
15	stock_staff	{"current":"stock_staff","history":"stock_staff_history","view":"stock_staff_versions","columns":[{"name":"site","header":"site","source":"site","type":"text","fixed":true},{"name":"sku","header":"sku","source":"sku","type":"int","fixed":true},{"name":"note","header":"note","source":"note","type":"text","fixed":true},{"name":"edited_by","header":"edited_by","source":"edited_by","type":"text","fixed":true}],"key":[0,1],"origin":"staff of stock","last_seq":1,"rows":1,"versions":1,"newest":1798915022999763,"salt":"6BO4PRQ473Y6TRJE3UJ526KOSX"}
\.


--
-- Data for Name: _garner_trail; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._garner_trail (mailbox, last, acknowledged, hashes) FROM stdin;
\.


--
-- Data for Name: _garner_upkeep; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._garner_upkeep (id, drifted, triggers, view) FROM stdin;
1	f	6a13235419ea9017 e99c26a3d374e9d082dff4f14682f95b44fa1c5c1c23f2efd790908b25810c21	c2cc28c66c0243c5 -6493910124727086487
2	f	5ab5cb8c2eb31b00 a14513a9052c1aa205ef9760b24212a4b58921986b3ce8a36df1d4195fc05896	9f3333f09667312d -7385172639066062787
3	f	7831e2d8b9b3ca76 7d0e5f6fb3263b3d50fe4b3a007402d88c72e23c1d1d34fb23e3048c536af170	90c09f0bb6258090 4266913992552099737
4	f	9a882bc551051d71 ef91fddff3e7baed8637ad1c2932af4f265c413e7fc1d262eafa757b5772d4ef	4ff3399cd16d4010 1778035197742648874
6	f	60ee4d520f0a9ea9 72a7f2e90ba86b7f11de87982e87be514158247cb68e9cd5dfc7b2fde7300287	2896d7e9eb7e5a5b 8644733080887236048
8	f	d9fd7fb69a80989f c9b6b77eb9c10d18afdd124ba56117624ef78892ec777cda491522c0e21c2201	2d1f41f2d85c35a1 -8819432304904768037
9	f	9dd856474633ba40 c7b56d304fb763738edccfd114aea63791d2e8285edf5da407eeb3f2384e7092	cc22c4d5b9ce6a3f -9045526974701268250
10	f	11b19795bd01b94c c009ee720f2719c86b711fecc62147aec8bff07c113a70b5b8d8bde35da82c7b	f200fc00195a0ba4 -8781038078679412931
11	f	72dac5ff3b8484b3 63b819be3b67e888ad073bf3d96212cc70573bc4dc2829bebe0227fd638a0397	235a37140290ab3b 2114600983397246870
12	f	1381997c53bc94f6 3205cf52d43a8c8fcf34700783762ef7f90b856844b7b4e650793c734f59e671	ac603b42546320ec 9162836705949990256
13	f	2aee9cbaf362a0cb bb505a055bba4200f2b318dba18c766d62ee9eb962592f2a29425b8f8e3f3b7f	3d23408966f6e677 4833249907935986460
14	f	193909986278cc47 248651532a546ee6733c46d5ad4efe64ce49b5bf5f59aa8fe08f8f9847b377c7	497b38bab107bfb5 2439254904925217490
15	f	f4b22a4601bbd19b 1a8ef5813324405b6bcf8a2fea417b471ed59f58ee99273fdc3cd69e5c0f0cce	2d4ce0bfecd8df5d -4923958935298946542
7	f	1f8541d0df5a10d7 51ea359a22728e2996c17ebbe01e2c5a645100c330a4a9a6bce3489435b80286	60e2520c09dccf93 -4293875889008049461
5	f	84130d964b96935f 103c523ac133e5f08c6450ab474a498f9b46c4a0324f155aee061935af6cea5c	eccc546f184339ab -6056211123171109043
\.


--
-- Data for Name: _garner_users; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._garner_users (id, name, role, organisation, password_hash, token_hash) FROM stdin;
1	desk	editor	north	$argon2id$v=19$m=65536,t=3,p=4$TFYyREJISTJRSUZYR0pUUVRPQldMN1JYVlM$nuoiZ9+bf1PbeapMM9hVDh82pRTmzZpmSc2NIhBR+M4	
\.


--
-- Data for Name: current_stock; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.current_stock (site, sku, qty, _seq, _hash, _op, _valid_from, _run, bin) FROM stdin;
A	1	9	3	7203511083056976884	insert	2024-01-01 00:00:00+00	3	\N
b	1	0	5	-1930493964382506258	insert	2024-01-01 00:00:00+00	3	\N
a	1	6	6	3468613501021454209	update	2024-02-01 00:00:00+00	4	\N
a 	1	11	7	-1536668383631551738	update	2024-02-01 00:00:00+00	4	x
b	2	1	8	541740544212163407	insert	2024-02-01 00:00:00+00	4	y
\.


--
-- Data for Name: events; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.events (id, at, state, owner, _given, _seq, _hash, _op, _valid_from, _run) FROM stdin;
1	2024-01-09 00:00:00+00	done	ann	11100	2	620056296645060383	update	2024-01-09 00:00:00+00	6
\.


--
-- Data for Name: events_history; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.events_history (id, at, state, owner, _given, _seq, _hash, _op, _valid_from, _run) FROM stdin;
1	2024-01-03 00:00:00+00	open	ann	11110	1	990285284111978317	insert	2024-01-03 00:00:00+00	6
1	2024-01-09 00:00:00+00	done	ann	11100	2	620056296645060383	update	2024-01-09 00:00:00+00	6
2	2024-01-04 00:00:00+00	open	bo	11110	3	-8281646615454283193	insert	2024-01-04 00:00:00+00	6
2	2024-01-08 00:00:00+00	gone	bo	11100	4	-348413408498965627	delete	2024-01-08 00:00:00+00	6
\.


--
-- Data for Name: historic_stock; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.historic_stock (site, sku, qty, _seq, _hash, _op, _valid_from, _run, bin) FROM stdin;
a	1	5	1	-3305028990880646232	insert	2024-01-01 00:00:00+00	3	\N
a	2	7	2	-5164612481128960943	insert	2024-01-01 00:00:00+00	3	\N
A	1	9	3	7203511083056976884	insert	2024-01-01 00:00:00+00	3	\N
a 	1	11	4	7045923273157180152	insert	2024-01-01 00:00:00+00	3	\N
b	1	0	5	-1930493964382506258	insert	2024-01-01 00:00:00+00	3	\N
a	1	6	6	3468613501021454209	update	2024-02-01 00:00:00+00	4	\N
a 	1	11	7	-1536668383631551738	update	2024-02-01 00:00:00+00	4	x
b	2	1	8	541740544212163407	insert	2024-02-01 00:00:00+00	4	y
a	2	7	9	-5164612481128960943	delete	2024-02-01 00:00:00+00	4	\N
\.


--
-- Data for Name: notes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.notes (who, said, _key, _seq, _hash, _op, _valid_from, _run) FROM stdin;
ann	yes	-264676503380481344	1	-529353006760962688	insert	2027-01-02 18:37:01.254362+00	5
ann	yes	-264676503380481343	2	-529353006760962688	insert	2027-01-02 18:37:01.254362+00	5
bo	no	1418080987094399152	3	2836161974188798305	insert	2027-01-02 18:37:01.254362+00	5
\.


--
-- Data for Name: notes_history; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.notes_history (who, said, _key, _seq, _hash, _op, _valid_from, _run) FROM stdin;
ann	yes	-264676503380481344	1	-529353006760962688	insert	2027-01-02 18:37:01.254362+00	5
ann	yes	-264676503380481343	2	-529353006760962688	insert	2027-01-02 18:37:01.254362+00	5
bo	no	1418080987094399152	3	2836161974188798305	insert	2027-01-02 18:37:01.254362+00	5
\.


--
-- Data for Name: offers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.offers (id, rent, _seq, _hash, _op, _valid_from, _run) FROM stdin;
1	900	1	7415357718742523827	insert	2027-01-02 18:37:01.623917+00	9
2	800	3	-3010771373821544437	update	2027-01-02 18:37:01.623917+00	9
5	500	4	-1529461888668285555	insert	2027-01-02 18:37:03.093065+00	15
\.


--
-- Data for Name: offers_history; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.offers_history (id, rent, _seq, _hash, _op, _valid_from, _run) FROM stdin;
1	900	1	7415357718742523827	insert	2027-01-02 18:37:01.623917+00	9
2	750	2	-8364232898933017183	insert	2027-01-02 18:37:01.623917+00	9
2	800	3	-3010771373821544437	update	2027-01-02 18:37:01.623917+00	9
5	500	4	-1529461888668285555	insert	2027-01-02 18:37:03.093065+00	15
\.


--
-- Data for Name: orders; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.orders (id, total, changed, _seq, _hash, _op, _valid_from, _run) FROM stdin;
1	10	100	1	6373422229510205878	insert	2027-01-02 18:37:01.736325+00	10
2	20	200	2	-1616786911876895715	insert	2027-01-02 18:37:01.736325+00	10
\.


--
-- Data for Name: orders_history; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.orders_history (id, total, changed, _seq, _hash, _op, _valid_from, _run) FROM stdin;
1	10	100	1	6373422229510205878	insert	2027-01-02 18:37:01.736325+00	10
2	20	200	2	-1616786911876895715	insert	2027-01-02 18:37:01.736325+00	10
\.


--
-- Data for Name: pages; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pages (url, hits, _seq, _hash, _op, _valid_from, _run) FROM stdin;
/	1	1	-5207924961833090132	insert	2027-01-02 18:37:01.500181+00	8
/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/	2	2	-3810227131607155303	insert	2027-01-02 18:37:01.500181+00	8
\.


--
-- Data for Name: pages_history; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pages_history (url, hits, _seq, _hash, _op, _valid_from, _run) FROM stdin;
/	1	1	-5207924961833090132	insert	2027-01-02 18:37:01.500181+00	8
/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/	2	2	-3810227131607155303	insert	2027-01-02 18:37:01.500181+00	8
\.


--
-- Data for Name: people; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.people (email, age, _seq, _hash, _op, _valid_from, _run) FROM stdin;
ann@example.org	31	1	-2516715043263371605	insert	2027-01-02 18:37:01.396544+00	7
di@example.org	28	3	\N	insert	2027-01-02 18:37:03.158803+00	\N
\.


--
-- Data for Name: people_history; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.people_history (email, age, _seq, _hash, _op, _valid_from, _run) FROM stdin;
ann@example.org	31	1	-2516715043263371605	insert	2027-01-02 18:37:01.396544+00	7
di@example.org	28	3	\N	insert	2027-01-02 18:37:03.158803+00	\N
\.


--
-- Data for Name: pim_albums; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pim_albums (id, name, rating, final, archived, _seq, _hash, _op, _valid_from, _run) FROM stdin;
1	{"de": "Nachtzug", "en": "Night Train"}	4.5	f	f	1	5618929806894636987	insert	2027-01-02 18:37:01.809016+00	11
2	{"de": "Ebbe"}	3	f	f	2	2396972920687172991	insert	2027-01-02 18:37:01.809016+00	11
3	{"en": "Paper Boats"}	5	f	f	3	-5376490845985551834	insert	2027-01-02 18:37:01.809016+00	11
\.


--
-- Data for Name: pim_albums_history; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pim_albums_history (id, name, rating, final, archived, _seq, _hash, _op, _valid_from, _run) FROM stdin;
1	{"de": "Nachtzug", "en": "Night Train"}	4.5	f	f	1	5618929806894636987	insert	2027-01-02 18:37:01.809016+00	11
2	{"de": "Ebbe"}	3	f	f	2	2396972920687172991	insert	2027-01-02 18:37:01.809016+00	11
3	{"en": "Paper Boats"}	5	f	f	3	-5376490845985551834	insert	2027-01-02 18:37:01.809016+00	11
\.


--
-- Data for Name: pim_songs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pim_songs (id, title, duration, final, archived, _seq, _hash, _op, _valid_from, _run) FROM stdin;
1	Departure	214	f	f	1	-8007041431811531962	insert	2027-01-02 18:37:01.809016+00	11
2	Sleeper Car	187	f	f	2	1115643205081060580	insert	2027-01-02 18:37:01.809016+00	11
3	Low Water	240	f	f	3	2257560108441040958	insert	2027-01-02 18:37:01.809016+00	11
4	Fold	158	f	f	4	-8191751014590456933	insert	2027-01-02 18:37:01.809016+00	11
5	Sketch	95	f	f	5	5903442701476574467	insert	2027-01-02 18:37:01.809016+00	11
\.


--
-- Data for Name: pim_songs_album; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pim_songs_album (from_id, to_id, "position", _seq, _hash, _op, _valid_from, _run) FROM stdin;
1	1	1	1	2668486910668689755	insert	2027-01-02 18:37:01.809016+00	11
2	1	1	2	-1274547619880222847	insert	2027-01-02 18:37:01.809016+00	11
3	2	1	3	6330418580911758244	insert	2027-01-02 18:37:01.809016+00	11
4	3	1	4	1896094539571081052	insert	2027-01-02 18:37:01.809016+00	11
\.


--
-- Data for Name: pim_songs_album_history; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pim_songs_album_history (from_id, to_id, "position", _seq, _hash, _op, _valid_from, _run) FROM stdin;
1	1	1	1	2668486910668689755	insert	2027-01-02 18:37:01.809016+00	11
2	1	1	2	-1274547619880222847	insert	2027-01-02 18:37:01.809016+00	11
3	2	1	3	6330418580911758244	insert	2027-01-02 18:37:01.809016+00	11
4	3	1	4	1896094539571081052	insert	2027-01-02 18:37:01.809016+00	11
\.


--
-- Data for Name: pim_songs_history; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pim_songs_history (id, title, duration, final, archived, _seq, _hash, _op, _valid_from, _run) FROM stdin;
1	Departure	214	f	f	1	-8007041431811531962	insert	2027-01-02 18:37:01.809016+00	11
2	Sleeper Car	187	f	f	2	1115643205081060580	insert	2027-01-02 18:37:01.809016+00	11
3	Low Water	240	f	f	3	2257560108441040958	insert	2027-01-02 18:37:01.809016+00	11
4	Fold	158	f	f	4	-8191751014590456933	insert	2027-01-02 18:37:01.809016+00	11
5	Sketch	95	f	f	5	5903442701476574467	insert	2027-01-02 18:37:01.809016+00	11
\.


--
-- Data for Name: rents; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.rents (id, rent, _seq, _hash, _op, _valid_from, _run) FROM stdin;
1	900	1	7415357718742523827	insert	2024-01-01 00:00:00+00	13
2	750	2	-8364232898933017183	insert	2024-01-01 00:00:00+00	13
\.


--
-- Data for Name: rents_history; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.rents_history (id, rent, _seq, _hash, _op, _valid_from, _run) FROM stdin;
1	900	1	7415357718742523827	insert	2024-01-01 00:00:00+00	13
2	750	2	-8364232898933017183	insert	2024-01-01 00:00:00+00	13
\.


--
-- Data for Name: sample; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sample (uuid, ul, name, message_time, message_parent_type, message_parent_id, message_position, _given, _seq, _hash, _op, _valid_from, _run) FROM stdin;
s1	20	first	2024-02-02 00:00:00+00	\N	\N	\N	11010000	2	-5726625173103281577	update	2024-02-02 00:00:00+00	12
s2	5	\N	2024-02-03 00:00:00+00	tube	t1	A1	11011110	3	281515938184068349	insert	2024-02-03 00:00:00+00	12
\.


--
-- Data for Name: sample_history; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sample_history (uuid, ul, name, message_time, message_parent_type, message_parent_id, message_position, _given, _seq, _hash, _op, _valid_from, _run) FROM stdin;
s1	10	first	2024-02-01 00:00:00+00	\N	\N	\N	11110000	1	2201865561289653529	insert	2024-02-01 00:00:00+00	12
s1	20	first	2024-02-02 00:00:00+00	\N	\N	\N	11010000	2	-5726625173103281577	update	2024-02-02 00:00:00+00	12
s2	5	\N	2024-02-03 00:00:00+00	tube	t1	A1	11011110	3	281515938184068349	insert	2024-02-03 00:00:00+00	12
\.


--
-- Data for Name: stock_staff; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.stock_staff (site, sku, note, edited_by, _seq, _hash, _op, _valid_from, _run) FROM stdin;
a 	1	007	desk	1	8276345183477643629	insert	2027-01-02 18:37:02.999763+00	14
\.


--
-- Data for Name: stock_staff_history; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.stock_staff_history (site, sku, note, edited_by, _seq, _hash, _op, _valid_from, _run) FROM stdin;
a 	1	007	desk	1	8276345183477643629	insert	2027-01-02 18:37:02.999763+00	14
\.


--
-- Data for Name: tube; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tube (uuid, wells, message_time, _given, _seq, _hash, _op, _valid_from, _run) FROM stdin;
t1	{"A1": [{"sample": {"uuid": "s2"}}]}	2024-02-03 00:00:00+00	1110	1	5343833493588530911	insert	2024-02-03 00:00:00+00	12
\.


--
-- Data for Name: tube_history; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tube_history (uuid, wells, message_time, _given, _seq, _hash, _op, _valid_from, _run) FROM stdin;
t1	{"A1": [{"sample": {"uuid": "s2"}}]}	2024-02-03 00:00:00+00	1110	1	5343833493588530911	insert	2024-02-03 00:00:00+00	12
\.


--
-- Data for Name: types; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.types (id, flag, count, price, ratio, day, moment, instant, note, doc, raw, unused, code, _seq, _hash, _op, _valid_from, _run) FROM stdin;
2	f	-9223372036854775808	-0.001	1.7976931348623157e+308	1900-02-01	9999-12-31 23:59:59	1969-12-31 23:59:59.999999+00	007	[]	\\x	\N	2.5	2	5384890312567914862	insert	2024-01-01 00:00:00+00	1
1	t	9223372036854775807	2.5	1.5e-09	2024-03-28	2024-03-28 09:50:00.123456	2024-03-28 07:50:00+00	Größe "XL" 🙂\nback\\slash, 'quote'	{"a": [1, 2.5, null], "b": "ü"}	\\x00ff27	\N	10	1	2269519638982746565	insert	2024-01-01 00:00:00+00	1
3	\N	7	\N	0.30000000000000004	\N	\N	\N	DEFINER=`a`@`b`	\N	\N	\N	A-3	4	-3819137870998625959	update	2024-02-01 00:00:00+00	2
\.


--
-- Data for Name: types_history; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.types_history (id, flag, count, price, ratio, day, moment, instant, note, doc, raw, unused, code, _seq, _hash, _op, _valid_from, _run) FROM stdin;
1	t	9223372036854775807	2.5	1.5e-09	2024-03-28	2024-03-28 09:50:00.123456	2024-03-28 07:50:00+00	Größe "XL" 🙂\nback\\slash, 'quote'	{"a": [1, 2.5, null], "b": "ü"}	\\x00ff27	\N	10	1	2269519638982746565	insert	2024-01-01 00:00:00+00	1
2	f	-9223372036854775808	-0.001	1.7976931348623157e+308	1900-02-01	9999-12-31 23:59:59	1969-12-31 23:59:59.999999+00	007	[]	\\x	\N	2.5	2	5384890312567914862	insert	2024-01-01 00:00:00+00	1
3	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	3	6173229619863820475	insert	2024-01-01 00:00:00+00	1
3	\N	7	\N	0.30000000000000004	\N	\N	\N	DEFINER=`a`@`b`	\N	\N	\N	A-3	4	-3819137870998625959	update	2024-02-01 00:00:00+00	2
\.


--
-- Name: _garner_10_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public._garner_10_seq', 3, true);


--
-- Name: _garner_11_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public._garner_11_seq', 4, true);


--
-- Name: _garner_12_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public._garner_12_seq', 3, true);


--
-- Name: _garner_13_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public._garner_13_seq', 1, true);


--
-- Name: _garner_14_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public._garner_14_seq', 2, true);


--
-- Name: _garner_15_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public._garner_15_seq', 1, true);


--
-- Name: _garner_1_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public._garner_1_seq', 4, true);


--
-- Name: _garner_2_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public._garner_2_seq', 9, true);


--
-- Name: _garner_3_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public._garner_3_seq', 3, true);


--
-- Name: _garner_4_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public._garner_4_seq', 4, true);


--
-- Name: _garner_5_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public._garner_5_seq', 3, true);


--
-- Name: _garner_6_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public._garner_6_seq', 2, true);


--
-- Name: _garner_7_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public._garner_7_seq', 4, true);


--
-- Name: _garner_8_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public._garner_8_seq', 2, true);


--
-- Name: _garner_9_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public._garner_9_seq', 5, true);


--
-- Name: pim_albums _garner_10_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pim_albums
    ADD CONSTRAINT _garner_10_key UNIQUE (id);


--
-- Name: pim_albums_history _garner_10_op; Type: CHECK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.pim_albums_history
    ADD CONSTRAINT _garner_10_op CHECK ((_op = ANY (ARRAY['insert'::text, 'update'::text, 'delete'::text]))) NOT VALID;


--
-- Name: pim_songs_album _garner_11_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pim_songs_album
    ADD CONSTRAINT _garner_11_key UNIQUE (from_id, to_id);


--
-- Name: pim_songs_album_history _garner_11_op; Type: CHECK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.pim_songs_album_history
    ADD CONSTRAINT _garner_11_op CHECK ((_op = ANY (ARRAY['insert'::text, 'update'::text, 'delete'::text]))) NOT VALID;


--
-- Name: sample _garner_12_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sample
    ADD CONSTRAINT _garner_12_key UNIQUE (uuid);


--
-- Name: sample_history _garner_12_op; Type: CHECK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.sample_history
    ADD CONSTRAINT _garner_12_op CHECK ((_op = ANY (ARRAY['insert'::text, 'update'::text, 'delete'::text]))) NOT VALID;


--
-- Name: tube _garner_13_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tube
    ADD CONSTRAINT _garner_13_key UNIQUE (uuid);


--
-- Name: tube_history _garner_13_op; Type: CHECK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.tube_history
    ADD CONSTRAINT _garner_13_op CHECK ((_op = ANY (ARRAY['insert'::text, 'update'::text, 'delete'::text]))) NOT VALID;


--
-- Name: rents _garner_14_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rents
    ADD CONSTRAINT _garner_14_key UNIQUE (id);


--
-- Name: rents_history _garner_14_op; Type: CHECK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.rents_history
    ADD CONSTRAINT _garner_14_op CHECK ((_op = ANY (ARRAY['insert'::text, 'update'::text, 'delete'::text]))) NOT VALID;


--
-- Name: stock_staff _garner_15_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.stock_staff
    ADD CONSTRAINT _garner_15_key UNIQUE (site, sku);


--
-- Name: stock_staff_history _garner_15_op; Type: CHECK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.stock_staff_history
    ADD CONSTRAINT _garner_15_op CHECK ((_op = ANY (ARRAY['insert'::text, 'update'::text, 'delete'::text]))) NOT VALID;


--
-- Name: types _garner_1_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.types
    ADD CONSTRAINT _garner_1_key UNIQUE (id);


--
-- Name: types_history _garner_1_op; Type: CHECK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.types_history
    ADD CONSTRAINT _garner_1_op CHECK ((_op = ANY (ARRAY['insert'::text, 'update'::text, 'delete'::text]))) NOT VALID;


--
-- Name: current_stock _garner_2_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.current_stock
    ADD CONSTRAINT _garner_2_key UNIQUE (site, sku);


--
-- Name: historic_stock _garner_2_op; Type: CHECK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.historic_stock
    ADD CONSTRAINT _garner_2_op CHECK ((_op = ANY (ARRAY['insert'::text, 'update'::text, 'delete'::text]))) NOT VALID;


--
-- Name: notes _garner_3_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.notes
    ADD CONSTRAINT _garner_3_key UNIQUE (_key);


--
-- Name: notes_history _garner_3_op; Type: CHECK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.notes_history
    ADD CONSTRAINT _garner_3_op CHECK ((_op = ANY (ARRAY['insert'::text, 'update'::text, 'delete'::text]))) NOT VALID;


--
-- Name: events _garner_4_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events
    ADD CONSTRAINT _garner_4_key UNIQUE (id);


--
-- Name: events_history _garner_4_op; Type: CHECK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.events_history
    ADD CONSTRAINT _garner_4_op CHECK ((_op = ANY (ARRAY['insert'::text, 'update'::text, 'delete'::text]))) NOT VALID;


--
-- Name: people _garner_5_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.people
    ADD CONSTRAINT _garner_5_key UNIQUE (email);


--
-- Name: people_history _garner_5_op; Type: CHECK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.people_history
    ADD CONSTRAINT _garner_5_op CHECK ((_op = ANY (ARRAY['insert'::text, 'update'::text, 'delete'::text]))) NOT VALID;


--
-- Name: pages _garner_6_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pages
    ADD CONSTRAINT _garner_6_key UNIQUE (url);


--
-- Name: pages_history _garner_6_op; Type: CHECK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.pages_history
    ADD CONSTRAINT _garner_6_op CHECK ((_op = ANY (ARRAY['insert'::text, 'update'::text, 'delete'::text]))) NOT VALID;


--
-- Name: offers _garner_7_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.offers
    ADD CONSTRAINT _garner_7_key UNIQUE (id);


--
-- Name: offers_history _garner_7_op; Type: CHECK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.offers_history
    ADD CONSTRAINT _garner_7_op CHECK ((_op = ANY (ARRAY['insert'::text, 'update'::text, 'delete'::text]))) NOT VALID;


--
-- Name: orders _garner_8_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.orders
    ADD CONSTRAINT _garner_8_key UNIQUE (id);


--
-- Name: orders_history _garner_8_op; Type: CHECK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.orders_history
    ADD CONSTRAINT _garner_8_op CHECK ((_op = ANY (ARRAY['insert'::text, 'update'::text, 'delete'::text]))) NOT VALID;


--
-- Name: pim_songs _garner_9_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pim_songs
    ADD CONSTRAINT _garner_9_key UNIQUE (id);


--
-- Name: pim_songs_history _garner_9_op; Type: CHECK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.pim_songs_history
    ADD CONSTRAINT _garner_9_op CHECK ((_op = ANY (ARRAY['insert'::text, 'update'::text, 'delete'::text]))) NOT VALID;


--
-- Name: _garner_archive _garner_archive_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._garner_archive
    ADD CONSTRAINT _garner_archive_pkey PRIMARY KEY (mailbox, part);


--
-- Name: _garner_cursors _garner_cursors_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._garner_cursors
    ADD CONSTRAINT _garner_cursors_pkey PRIMARY KEY (table_id, run, n);


--
-- Name: _garner_digest _garner_digest_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._garner_digest
    ADD CONSTRAINT _garner_digest_pkey PRIMARY KEY (table_id, part);


--
-- Name: _garner_format _garner_format_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._garner_format
    ADD CONSTRAINT _garner_format_pkey PRIMARY KEY (version);


--
-- Name: _garner_held _garner_held_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._garner_held
    ADD CONSTRAINT _garner_held_pkey PRIMARY KEY (mailbox, due, id);


--
-- Name: _garner_origins _garner_origins_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._garner_origins
    ADD CONSTRAINT _garner_origins_pkey PRIMARY KEY (table_id, part);


--
-- Name: _garner_rejects _garner_rejects_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._garner_rejects
    ADD CONSTRAINT _garner_rejects_pkey PRIMARY KEY (id);


--
-- Name: _garner_runs _garner_runs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._garner_runs
    ADD CONSTRAINT _garner_runs_pkey PRIMARY KEY (run, table_id);


--
-- Name: _garner_seen _garner_seen_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._garner_seen
    ADD CONSTRAINT _garner_seen_pkey PRIMARY KEY (high, low);


--
-- Name: _garner_tables _garner_tables_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._garner_tables
    ADD CONSTRAINT _garner_tables_pkey PRIMARY KEY (id);


--
-- Name: _garner_trail _garner_trail_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._garner_trail
    ADD CONSTRAINT _garner_trail_pkey PRIMARY KEY (mailbox, last);


--
-- Name: _garner_upkeep _garner_upkeep_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._garner_upkeep
    ADD CONSTRAINT _garner_upkeep_pkey PRIMARY KEY (id);


--
-- Name: _garner_users _garner_users_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._garner_users
    ADD CONSTRAINT _garner_users_pkey PRIMARY KEY (id);


--
-- Name: _garner_10_arrival; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX _garner_10_arrival ON public.pim_albums_history USING btree (_seq);


--
-- Name: _garner_10_versions; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX _garner_10_versions ON public.pim_albums_history USING btree (id, _valid_from, _seq);


--
-- Name: _garner_11_arrival; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX _garner_11_arrival ON public.pim_songs_album_history USING btree (_seq);


--
-- Name: _garner_11_versions; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX _garner_11_versions ON public.pim_songs_album_history USING btree (from_id, to_id, _valid_from, _seq);


--
-- Name: _garner_12_arrival; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX _garner_12_arrival ON public.sample_history USING btree (_seq);


--
-- Name: _garner_12_versions; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX _garner_12_versions ON public.sample_history USING btree (uuid, _valid_from, _seq);


--
-- Name: _garner_13_arrival; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX _garner_13_arrival ON public.tube_history USING btree (_seq);


--
-- Name: _garner_13_versions; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX _garner_13_versions ON public.tube_history USING btree (uuid, _valid_from, _seq);


--
-- Name: _garner_14_arrival; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX _garner_14_arrival ON public.rents_history USING btree (_seq);


--
-- Name: _garner_14_versions; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX _garner_14_versions ON public.rents_history USING btree (id, _valid_from, _seq);


--
-- Name: _garner_15_arrival; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX _garner_15_arrival ON public.stock_staff_history USING btree (_seq);


--
-- Name: _garner_15_versions; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX _garner_15_versions ON public.stock_staff_history USING btree (site, sku, _valid_from, _seq);


--
-- Name: _garner_1_arrival; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX _garner_1_arrival ON public.types_history USING btree (_seq);


--
-- Name: _garner_1_versions; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX _garner_1_versions ON public.types_history USING btree (id, _valid_from, _seq);


--
-- Name: _garner_2_arrival; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX _garner_2_arrival ON public.historic_stock USING btree (_seq);


--
-- Name: _garner_2_versions; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX _garner_2_versions ON public.historic_stock USING btree (site, sku, _valid_from, _seq);


--
-- Name: _garner_3_arrival; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX _garner_3_arrival ON public.notes_history USING btree (_seq);


--
-- Name: _garner_3_versions; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX _garner_3_versions ON public.notes_history USING btree (_key, _valid_from, _seq);


--
-- Name: _garner_4_arrival; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX _garner_4_arrival ON public.events_history USING btree (_seq);


--
-- Name: _garner_4_versions; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX _garner_4_versions ON public.events_history USING btree (id, _valid_from, _seq);


--
-- Name: _garner_5_arrival; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX _garner_5_arrival ON public.people_history USING btree (_seq);


--
-- Name: _garner_5_versions; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX _garner_5_versions ON public.people_history USING btree (email, _valid_from, _seq);


--
-- Name: _garner_6_arrival; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX _garner_6_arrival ON public.pages_history USING btree (_seq);


--
-- Name: _garner_6_versions; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX _garner_6_versions ON public.pages_history USING btree (url, _valid_from, _seq);


--
-- Name: _garner_7_arrival; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX _garner_7_arrival ON public.offers_history USING btree (_seq);


--
-- Name: _garner_7_versions; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX _garner_7_versions ON public.offers_history USING btree (id, _valid_from, _seq);


--
-- Name: _garner_8_arrival; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX _garner_8_arrival ON public.orders_history USING btree (_seq);


--
-- Name: _garner_8_versions; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX _garner_8_versions ON public.orders_history USING btree (id, _valid_from, _seq);


--
-- Name: _garner_9_arrival; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX _garner_9_arrival ON public.pim_songs_history USING btree (_seq);


--
-- Name: _garner_9_versions; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX _garner_9_versions ON public.pim_songs_history USING btree (id, _valid_from, _seq);


--
-- Name: pim_albums _garner_10_drift; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_10_drift BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.pim_albums FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_10_keep('drift');


--
-- Name: pim_albums_history _garner_10_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_10_edit BEFORE DELETE OR UPDATE OR TRUNCATE ON public.pim_albums_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_10_keep('drift');


--
-- Name: pim_albums_history _garner_10_keep; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_10_keep AFTER INSERT ON public.pim_albums_history REFERENCING NEW TABLE AS added FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_10_keep();


--
-- Name: pim_albums_history _garner_10_turn; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_10_turn BEFORE INSERT ON public.pim_albums_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_10_keep();


--
-- Name: pim_songs_album _garner_11_drift; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_11_drift BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.pim_songs_album FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_11_keep('drift');


--
-- Name: pim_songs_album_history _garner_11_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_11_edit BEFORE DELETE OR UPDATE OR TRUNCATE ON public.pim_songs_album_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_11_keep('drift');


--
-- Name: pim_songs_album_history _garner_11_keep; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_11_keep AFTER INSERT ON public.pim_songs_album_history REFERENCING NEW TABLE AS added FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_11_keep();


--
-- Name: pim_songs_album_history _garner_11_turn; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_11_turn BEFORE INSERT ON public.pim_songs_album_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_11_keep();


--
-- Name: sample _garner_12_drift; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_12_drift BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.sample FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_12_keep('drift');


--
-- Name: sample_history _garner_12_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_12_edit BEFORE DELETE OR UPDATE OR TRUNCATE ON public.sample_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_12_keep('drift');


--
-- Name: sample_history _garner_12_keep; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_12_keep AFTER INSERT ON public.sample_history REFERENCING NEW TABLE AS added FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_12_keep();


--
-- Name: sample_history _garner_12_turn; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_12_turn BEFORE INSERT ON public.sample_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_12_keep();


--
-- Name: tube _garner_13_drift; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_13_drift BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.tube FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_13_keep('drift');


--
-- Name: tube_history _garner_13_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_13_edit BEFORE DELETE OR UPDATE OR TRUNCATE ON public.tube_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_13_keep('drift');


--
-- Name: tube_history _garner_13_keep; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_13_keep AFTER INSERT ON public.tube_history REFERENCING NEW TABLE AS added FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_13_keep();


--
-- Name: tube_history _garner_13_turn; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_13_turn BEFORE INSERT ON public.tube_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_13_keep();


--
-- Name: rents _garner_14_drift; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_14_drift BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.rents FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_14_keep('drift');


--
-- Name: rents_history _garner_14_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_14_edit BEFORE DELETE OR UPDATE OR TRUNCATE ON public.rents_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_14_keep('drift');


--
-- Name: rents_history _garner_14_keep; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_14_keep AFTER INSERT ON public.rents_history REFERENCING NEW TABLE AS added FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_14_keep();


--
-- Name: rents_history _garner_14_turn; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_14_turn BEFORE INSERT ON public.rents_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_14_keep();


--
-- Name: stock_staff _garner_15_drift; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_15_drift BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.stock_staff FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_15_keep('drift');


--
-- Name: stock_staff_history _garner_15_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_15_edit BEFORE DELETE OR UPDATE OR TRUNCATE ON public.stock_staff_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_15_keep('drift');


--
-- Name: stock_staff_history _garner_15_keep; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_15_keep AFTER INSERT ON public.stock_staff_history REFERENCING NEW TABLE AS added FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_15_keep();


--
-- Name: stock_staff_history _garner_15_turn; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_15_turn BEFORE INSERT ON public.stock_staff_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_15_keep();


--
-- Name: types _garner_1_drift; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_1_drift BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.types FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_1_keep('drift');


--
-- Name: types_history _garner_1_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_1_edit BEFORE DELETE OR UPDATE OR TRUNCATE ON public.types_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_1_keep('drift');


--
-- Name: types_history _garner_1_keep; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_1_keep AFTER INSERT ON public.types_history REFERENCING NEW TABLE AS added FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_1_keep();


--
-- Name: types_history _garner_1_turn; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_1_turn BEFORE INSERT ON public.types_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_1_keep();


--
-- Name: current_stock _garner_2_drift; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_2_drift BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.current_stock FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_2_keep('drift');


--
-- Name: historic_stock _garner_2_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_2_edit BEFORE DELETE OR UPDATE OR TRUNCATE ON public.historic_stock FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_2_keep('drift');


--
-- Name: historic_stock _garner_2_keep; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_2_keep AFTER INSERT ON public.historic_stock REFERENCING NEW TABLE AS added FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_2_keep();


--
-- Name: historic_stock _garner_2_turn; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_2_turn BEFORE INSERT ON public.historic_stock FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_2_keep();


--
-- Name: notes _garner_3_drift; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_3_drift BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.notes FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_3_keep('drift');


--
-- Name: notes_history _garner_3_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_3_edit BEFORE DELETE OR UPDATE OR TRUNCATE ON public.notes_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_3_keep('drift');


--
-- Name: notes_history _garner_3_keep; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_3_keep AFTER INSERT ON public.notes_history REFERENCING NEW TABLE AS added FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_3_keep();


--
-- Name: notes_history _garner_3_turn; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_3_turn BEFORE INSERT ON public.notes_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_3_keep();


--
-- Name: events _garner_4_drift; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_4_drift BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.events FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_4_keep('drift');


--
-- Name: events_history _garner_4_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_4_edit BEFORE DELETE OR UPDATE OR TRUNCATE ON public.events_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_4_keep('drift');


--
-- Name: events_history _garner_4_keep; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_4_keep AFTER INSERT ON public.events_history REFERENCING NEW TABLE AS added FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_4_keep();


--
-- Name: events_history _garner_4_turn; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_4_turn BEFORE INSERT ON public.events_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_4_keep();


--
-- Name: people _garner_5_drift; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_5_drift BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.people FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_5_keep('drift');


--
-- Name: people_history _garner_5_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_5_edit BEFORE DELETE OR UPDATE OR TRUNCATE ON public.people_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_5_keep('drift');


--
-- Name: people_history _garner_5_keep; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_5_keep AFTER INSERT ON public.people_history REFERENCING NEW TABLE AS added FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_5_keep();


--
-- Name: people_history _garner_5_turn; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_5_turn BEFORE INSERT ON public.people_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_5_keep();


--
-- Name: pages _garner_6_drift; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_6_drift BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.pages FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_6_keep('drift');


--
-- Name: pages_history _garner_6_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_6_edit BEFORE DELETE OR UPDATE OR TRUNCATE ON public.pages_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_6_keep('drift');


--
-- Name: pages_history _garner_6_keep; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_6_keep AFTER INSERT ON public.pages_history REFERENCING NEW TABLE AS added FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_6_keep();


--
-- Name: pages_history _garner_6_turn; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_6_turn BEFORE INSERT ON public.pages_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_6_keep();


--
-- Name: offers _garner_7_drift; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_7_drift BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.offers FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_7_keep('drift');


--
-- Name: offers_history _garner_7_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_7_edit BEFORE DELETE OR UPDATE OR TRUNCATE ON public.offers_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_7_keep('drift');


--
-- Name: offers_history _garner_7_keep; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_7_keep AFTER INSERT ON public.offers_history REFERENCING NEW TABLE AS added FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_7_keep();


--
-- Name: offers_history _garner_7_turn; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_7_turn BEFORE INSERT ON public.offers_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_7_keep();


--
-- Name: orders _garner_8_drift; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_8_drift BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.orders FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_8_keep('drift');


--
-- Name: orders_history _garner_8_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_8_edit BEFORE DELETE OR UPDATE OR TRUNCATE ON public.orders_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_8_keep('drift');


--
-- Name: orders_history _garner_8_keep; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_8_keep AFTER INSERT ON public.orders_history REFERENCING NEW TABLE AS added FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_8_keep();


--
-- Name: orders_history _garner_8_turn; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_8_turn BEFORE INSERT ON public.orders_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_8_keep();


--
-- Name: pim_songs _garner_9_drift; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_9_drift BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.pim_songs FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_9_keep('drift');


--
-- Name: pim_songs_history _garner_9_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_9_edit BEFORE DELETE OR UPDATE OR TRUNCATE ON public.pim_songs_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_9_keep('drift');


--
-- Name: pim_songs_history _garner_9_keep; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_9_keep AFTER INSERT ON public.pim_songs_history REFERENCING NEW TABLE AS added FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_9_keep();


--
-- Name: pim_songs_history _garner_9_turn; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER _garner_9_turn BEFORE INSERT ON public.pim_songs_history FOR EACH STATEMENT WHEN ((current_setting('garner.writing'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public._garner_9_keep();


--
-- Name: FUNCTION _garner_10_keep(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public._garner_10_keep() FROM PUBLIC;


--
-- Name: FUNCTION _garner_11_keep(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public._garner_11_keep() FROM PUBLIC;


--
-- Name: FUNCTION _garner_12_keep(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public._garner_12_keep() FROM PUBLIC;


--
-- Name: FUNCTION _garner_13_keep(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public._garner_13_keep() FROM PUBLIC;


--
-- Name: FUNCTION _garner_14_keep(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public._garner_14_keep() FROM PUBLIC;


--
-- Name: FUNCTION _garner_15_keep(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public._garner_15_keep() FROM PUBLIC;


--
-- Name: FUNCTION _garner_1_keep(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public._garner_1_keep() FROM PUBLIC;


--
-- Name: FUNCTION _garner_2_keep(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public._garner_2_keep() FROM PUBLIC;


--
-- Name: FUNCTION _garner_3_keep(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public._garner_3_keep() FROM PUBLIC;


--
-- Name: FUNCTION _garner_4_keep(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public._garner_4_keep() FROM PUBLIC;


--
-- Name: FUNCTION _garner_5_keep(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public._garner_5_keep() FROM PUBLIC;


--
-- Name: FUNCTION _garner_6_keep(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public._garner_6_keep() FROM PUBLIC;


--
-- Name: FUNCTION _garner_7_keep(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public._garner_7_keep() FROM PUBLIC;


--
-- Name: FUNCTION _garner_8_keep(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public._garner_8_keep() FROM PUBLIC;


--
-- Name: FUNCTION _garner_9_keep(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public._garner_9_keep() FROM PUBLIC;


--
-- PostgreSQL database dump complete
--


