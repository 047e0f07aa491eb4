/*M!999999\- enable the sandbox mode */ 

/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!40101 SET @OLD_CHARACTER_SET_RESULTS=@@CHARACTER_SET_RESULTS */;
/*!40101 SET @OLD_COLLATION_CONNECTION=@@COLLATION_CONNECTION */;
/*!40101 SET NAMES utf8mb4 */;
/*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;
/*!40103 SET TIME_ZONE='+00:00' */;
/*!40014 SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=0 */;
/*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;
/*!40111 SET @OLD_SQL_NOTES=@@SQL_NOTES, SQL_NOTES=0 */;
DROP TABLE IF EXISTS `_garner_archive`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_garner_archive` (
  `mailbox` bigint(20) NOT NULL,
  `part` bigint(20) NOT NULL,
  `messages` longblob DEFAULT NULL,
  PRIMARY KEY (`mailbox`,`part`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_garner_archive` WRITE;
/*!40000 ALTER TABLE `_garner_archive` DISABLE KEYS */;
INSERT INTO `_garner_archive` VALUES
(8077203401336945719,1,0x9803F06B60C47B8030BC65009F75FF6E42B890FC3BCEA68B1A6406000000003E7B2264617465223A22323032342D30322D30325430303A30303A30305A222C2273616D706C65223A7B2275756964223A227331222C22756C223A32307D7D00FAA51300DFBA6500FA28C8598817B3A643195B004D15000A003115001F9031302C226E616D65223A226669727374227D7D00ED742F0082BD65008E66FD5684E8F8C444196A006515000A0033150005087475622EC300687431222C2277656C6C73223A7B224131223A5B7B2273616D706C65011111E900320D0060357D7D5D7D7D7D001A8ABA80D3BE6500A38693C084F4156C450D820C0100003415000A0034150005425E000C227D7D00);
/*!40000 ALTER TABLE `_garner_archive` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_garner_cursors`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_garner_cursors` (
  `table_id` bigint(20) NOT NULL,
  `run` bigint(20) NOT NULL,
  `n` bigint(20) NOT NULL,
  `pipeline` longtext DEFAULT NULL,
  `config` longtext DEFAULT NULL,
  `kind` longtext DEFAULT NULL,
  `name` longtext DEFAULT NULL,
  `position` longtext DEFAULT NULL,
  PRIMARY KEY (`table_id`,`run`,`n`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_garner_cursors` WRITE;
/*!40000 ALTER TABLE `_garner_cursors` DISABLE KEYS */;
INSERT INTO `_garner_cursors` VALUES
(0,12,0,'lab','ba4960ceab915d2a20aef374262629b6','file','messages.jsonl','4 13822300243518885670'),
(0,12,1,'lab','a3bdb5b6547c5f9a07037459fad9fe1a','file','messages.jsonl','e067132f1591c887ca30f2db9446168f'),
(3,5,0,'','0d10c4937d49446e13b83cd6c7c618b8','input','rows:8c556563b1b98e31','notes.csv'),
(3,5,1,'','0d10c4937d49446e13b83cd6c7c618b8','input','raw:6ee1b4f220de0aed','notes.csv'),
(7,9,0,'offers','214415cc561e100828c97df862f62718','file','inbox/1.csv','557a98d5cf59e1d3e31f1cf4bfdc4fb7'),
(7,9,1,'offers','214415cc561e100828c97df862f62718','file','inbox/2.csv','200b3799b4e7cdbee20c3bb184f90ce9'),
(8,10,0,'orders','7fdf37f63754aa5baae1b1be33d94bac','source','','{\"since\":{\"Data\":\"MjAw\",\"Kind\":\"int\"},\"seen\":[4399996408909129383]}');
/*!40000 ALTER TABLE `_garner_cursors` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_garner_digest`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_garner_digest` (
  `table_id` bigint(20) NOT NULL,
  `part` bigint(20) NOT NULL,
  `entries` longblob DEFAULT NULL,
  PRIMARY KEY (`table_id`,`part`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_garner_digest` WRITE;
/*!40000 ALTER TABLE `_garner_digest` DISABLE KEYS */;
INSERT INTO `_garner_digest` VALUES
(1,1,0xC22B6DD4713DD27C0107DF9B9D2EC0C26601D951C5E09D7C1AF602),
(2,1,0x859AD839F9307ABB03E6D0A940D2427A6702611F89DABF8BEE9501130775CB79B163CE018DE046C0453F2D3601),
(3,1,0x01000000000000000101000000000000000129E92498772F619C01),
(6,1,0x822D2BD290F324E001F8EB6B108A0F9FED01),
(7,1,0x7CCC0F7220CB841501D591D5537DFE7BA301),
(7,2,0x000000000000000002F5BD07B9D704C3BA01),
(7,3,0x010000000000000004),
(14,1,0x7CCC0F7220CB841501D591D5537DFE7BA301);
/*!40000 ALTER TABLE `_garner_digest` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_garner_forgotten`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_garner_forgotten` (
  `table_id` bigint(20) DEFAULT NULL,
  `key_hash` longtext DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_garner_forgotten` WRITE;
/*!40000 ALTER TABLE `_garner_forgotten` DISABLE KEYS */;
INSERT INTO `_garner_forgotten` VALUES
(5,'98f8f94c76ee9df6cc94897a8a1fde61840aa51428de1a2587805698b84759ba');
/*!40000 ALTER TABLE `_garner_forgotten` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_garner_format`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_garner_format` (
  `version` bigint(20) NOT NULL,
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_garner_format` WRITE;
/*!40000 ALTER TABLE `_garner_format` DISABLE KEYS */;
INSERT INTO `_garner_format` VALUES
(1);
/*!40000 ALTER TABLE `_garner_format` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_garner_held`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_garner_held` (
  `mailbox` bigint(20) NOT NULL,
  `due` bigint(20) NOT NULL,
  `id` bigint(20) NOT NULL,
  `reason` longtext DEFAULT NULL,
  `messages` longblob DEFAULT NULL,
  PRIMARY KEY (`mailbox`,`due`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_garner_held` WRITE;
/*!40000 ALTER TABLE `_garner_held` DISABLE KEYS */;
/*!40000 ALTER TABLE `_garner_held` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_garner_origins`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_garner_origins` (
  `table_id` bigint(20) NOT NULL,
  `part` bigint(20) NOT NULL,
  `entries` longblob DEFAULT NULL,
  PRIMARY KEY (`table_id`,`part`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_garner_origins` WRITE;
/*!40000 ALTER TABLE `_garner_origins` DISABLE KEYS */;
INSERT INTO `_garner_origins` VALUES
(12,1,0xD13049453F5E279AFA28C8598817B3A628000000D1304945D13049453F5E279A9F75FF6E42B890FC28000000D1304945BA4AF3B3910B4BC78E66FD5684E8F8C44C000000BB4AF3B3),
(13,1,0x3CC32AC1FA3432C08E66FD5684E8F8C4260000003DC32AC1);
/*!40000 ALTER TABLE `_garner_origins` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_garner_rejects`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_garner_rejects` (
  `id` bigint(20) NOT NULL,
  `run` bigint(20) DEFAULT NULL,
  `table_id` bigint(20) DEFAULT NULL,
  `table_name` longtext DEFAULT NULL,
  `pipeline` longtext DEFAULT NULL,
  `source` longtext DEFAULT NULL,
  `line` bigint(20) DEFAULT NULL,
  `column_name` longtext DEFAULT NULL,
  `reason` longtext DEFAULT NULL,
  `raw` longtext DEFAULT NULL,
  `raw_bytes` longblob DEFAULT NULL,
  `key_hash` longtext DEFAULT NULL,
  `record` longtext DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_garner_rejects` WRITE;
/*!40000 ALTER TABLE `_garner_rejects` DISABLE KEYS */;
INSERT INTO `_garner_rejects` VALUES
(1,7,5,'people','','people.csv',3,'age','\"old\" is not of type int; --null reads a word as empty, and --type gives the column another type','bo@example.org,old',NULL,'31eac0650f90e38f90feacbaad0be675858b47330200695c369a0483aad9648f','{\"run\":7,\"before\":0,\"after\":2,\"schema\":{\"Fields\":[{\"Name\":\"email\",\"Path\":null,\"Type\":\"empty\"},{\"Name\":\"age\",\"Path\":null,\"Type\":\"empty\"}],\"Documents\":false,\"EmptyText\":false,\"Semicolons\":false,\"Final\":false,\"Unit\":\"\",\"Readings\":null},\"cells\":[\"bo@example.org\",\"old\"],\"kinds\":[11,11],\"key\":[\"bo@example.org\"]}'),
(2,7,5,'people','','people.csv',5,'email','the key is empty',',50',NULL,NULL,'{\"run\":7,\"before\":0,\"after\":2,\"schema\":{\"Fields\":[{\"Name\":\"email\",\"Path\":null,\"Type\":\"empty\"},{\"Name\":\"age\",\"Path\":null,\"Type\":\"empty\"}],\"Documents\":false,\"EmptyText\":false,\"Semicolons\":false,\"Final\":false,\"Unit\":\"\",\"Readings\":null},\"cells\":[\"\",\"50\"],\"kinds\":[0,11]}'),
(3,9,7,'offers','offers','inbox/2.csv',3,'rent','no rent','3,-1',NULL,'319e7508c507cfd4c31304ee75100d185c5458313a7a8912ce27a13071a7c657','{\"run\":9,\"part\":1,\"before\":2,\"after\":3,\"schema\":{\"Fields\":[{\"Name\":\"id\",\"Path\":null,\"Type\":\"empty\"},{\"Name\":\"rent\",\"Path\":null,\"Type\":\"empty\"}],\"Documents\":false,\"EmptyText\":false,\"Semicolons\":false,\"Final\":false,\"Unit\":\"\",\"Readings\":{\"in 0 1 rent\":{\"Type\":\"int\",\"Style\":\"\",\"Known\":false,\"Whole\":false,\"Asked\":false}}},\"cells\":[\"3\",\"-1\"],\"kinds\":[11,11],\"key\":[\"3\"]}'),
(4,12,0,'','lab','messages.jsonl',4,NULL,'sample, column \"uuid\": the key is empty','{\"date\":\"2024-02-04T00:00:00Z\",\"sample\":{\"uuid\":\"\"}}',NULL,NULL,NULL);
/*!40000 ALTER TABLE `_garner_rejects` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_garner_runs`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_garner_runs` (
  `run` bigint(20) NOT NULL,
  `table_id` bigint(20) NOT NULL,
  `table_name` longtext DEFAULT NULL,
  `started_at` datetime(6) DEFAULT NULL,
  `pipeline` longtext DEFAULT NULL,
  `source` longtext DEFAULT NULL,
  `undoes` bigint(20) DEFAULT NULL,
  `inserted` bigint(20) DEFAULT NULL,
  `updated` bigint(20) DEFAULT NULL,
  `deleted` bigint(20) DEFAULT NULL,
  `unchanged` bigint(20) DEFAULT NULL,
  `rejected` bigint(20) DEFAULT NULL,
  `valid_from` bigint(20) DEFAULT NULL,
  `after_seq` bigint(20) DEFAULT NULL,
  `last_seq` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`run`,`table_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_garner_runs` WRITE;
/*!40000 ALTER TABLE `_garner_runs` DISABLE KEYS */;
INSERT INTO `_garner_runs` VALUES
(1,1,'types','2027-01-02 18:37:11.683733','','types-1.csv',NULL,3,0,0,0,0,1704067200000000,0,3),
(2,1,'types','2027-01-02 18:37:12.005139','','types-2.csv',NULL,0,1,0,2,0,1706745600000000,3,4),
(3,2,'stock','2027-01-02 18:37:12.421744','','stock-1.csv',NULL,5,0,0,0,0,1704067200000000,0,5),
(4,2,'stock','2027-01-02 18:37:12.572497','','stock-2.csv',NULL,1,2,1,2,0,1706745600000000,5,9),
(5,3,'notes','2027-01-02 18:37:12.879749','','notes.csv',NULL,3,0,0,0,0,1798915032879749,0,3),
(6,4,'events','2027-01-02 18:37:13.065091','','events.jsonl',NULL,2,1,1,0,0,1798915033065091,0,4),
(7,5,'people','2027-01-02 18:37:13.340150','','people.csv',NULL,2,0,0,0,2,1798915033340150,0,2),
(8,6,'pages','2027-01-02 18:37:13.424948','','pages.csv',NULL,2,0,0,0,0,1798915033424948,0,2),
(9,7,'offers','2027-01-02 18:37:13.656047','offers','inbox/1.csv, inbox/2.csv',NULL,2,1,0,0,1,1798915033656047,0,3),
(10,8,'orders','2027-01-02 18:37:13.905510','orders','sql table orders',NULL,2,0,0,0,0,1798915033905510,0,2),
(11,9,'pim_songs','2027-01-02 18:37:14.140028','music','music.json, table songs',NULL,5,0,0,0,0,1798915034140028,0,5),
(11,10,'pim_albums','2027-01-02 18:37:14.140028','music','music.json, table albums',NULL,3,0,0,0,0,1798915034140028,0,3),
(11,11,'pim_songs_album','2027-01-02 18:37:14.140028','music','music.json, table songs.album',NULL,4,0,0,0,0,1798915034140028,0,4),
(12,0,'','2027-01-02 18:37:15.068509','lab','messages',NULL,0,0,0,0,1,1798915035068509,0,0),
(12,12,'sample','2027-01-02 18:37:15.068509','lab','messages.jsonl',NULL,2,1,0,0,0,1798915035068509,0,3),
(12,13,'tube','2027-01-02 18:37:15.068509','lab','messages.jsonl',NULL,1,0,0,0,0,1798915035068509,0,1),
(13,14,'rents','2027-01-02 18:37:15.385257','','inbox/1.csv',NULL,2,0,0,0,0,1704067200000000,0,2),
(14,15,'stock_staff','2027-01-02 18:37:16.043510','(edit)','desk',NULL,1,0,0,0,0,1798915036043510,0,1),
(15,7,'offers','2027-01-02 18:37:16.215904','(form)','desk',NULL,1,0,0,0,0,1798915036232185,3,4);
/*!40000 ALTER TABLE `_garner_runs` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_garner_seen`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_garner_seen` (
  `high` bigint(20) NOT NULL,
  `low` bigint(20) NOT NULL,
  PRIMARY KEY (`high`,`low`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_garner_seen` WRITE;
/*!40000 ALTER TABLE `_garner_seen` DISABLE KEYS */;
INSERT INTO `_garner_seen` VALUES
(28634439589537274,-6434773568193025798),
(28635889147823200,-247495384035789409),
(28637338694284525,-4253394192958658930),
(28638788254861850,-7788399981610895012);
/*!40000 ALTER TABLE `_garner_seen` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_garner_tables`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_garner_tables` (
  `id` bigint(20) NOT NULL,
  `name` longtext DEFAULT NULL,
  `definition` longtext DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_garner_tables` WRITE;
/*!40000 ALTER TABLE `_garner_tables` DISABLE KEYS */;
INSERT INTO `_garner_tables` VALUES
(1,'types','{\"current\":\"types\",\"history\":\"types_history\",\"view\":\"types_versions\",\"columns\":[{\"name\":\"id\",\"header\":\"id\",\"source\":\"id\",\"type\":\"int\"},{\"name\":\"flag\",\"header\":\"flag\",\"source\":\"flag\",\"type\":\"bool\"},{\"name\":\"count\",\"header\":\"count\",\"source\":\"count\",\"type\":\"int\"},{\"name\":\"price\",\"header\":\"price\",\"source\":\"price\",\"type\":\"decimal\",\"style\":\"point\"},{\"name\":\"ratio\",\"header\":\"ratio\",\"source\":\"ratio\",\"type\":\"float\",\"style\":\"point\"},{\"name\":\"day\",\"header\":\"day\",\"source\":\"day\",\"type\":\"date\",\"style\":\"dmy\"},{\"name\":\"moment\",\"header\":\"moment\",\"source\":\"moment\",\"type\":\"timestamp\"},{\"name\":\"instant\",\"header\":\"instant\",\"source\":\"instant\",\"type\":\"instant\"},{\"name\":\"note\",\"header\":\"note\",\"source\":\"note\",\"type\":\"text\"},{\"name\":\"doc\",\"header\":\"doc\",\"source\":\"doc\",\"type\":\"json\",\"fixed\":true},{\"name\":\"raw\",\"header\":\"raw\",\"source\":\"raw\",\"type\":\"bytes\",\"fixed\":true},{\"name\":\"unused\",\"header\":\"unused\",\"source\":\"unused\",\"type\":\"empty\"},{\"name\":\"code\",\"header\":\"code\",\"source\":\"code\",\"type\":\"text\",\"style\":\"point\",\"was\":\"decimal\",\"was_until\":3}],\"key\":[0],\"last_seq\":4,\"rows\":3,\"versions\":4,\"newest\":1706745600000000,\"revision\":1,\"salt\":\"IXWNPHJBCN553S2JQWYSS3MAJS\",\"digest\":{\"signature\":\"3450e1999ca2b243b7a297f321edcebe\",\"parts\":1,\"entries\":3}}'),
(2,'stock','{\"current\":\"current_stock\",\"history\":\"historic_stock\",\"view\":\"stock_versions\",\"columns\":[{\"name\":\"site\",\"header\":\"site\",\"source\":\"site\",\"type\":\"text\"},{\"name\":\"sku\",\"header\":\"sku\",\"source\":\"sku\",\"type\":\"int\"},{\"name\":\"qty\",\"header\":\"qty\",\"source\":\"qty\",\"type\":\"int\"},{\"name\":\"bin\",\"header\":\"bin\",\"source\":\"bin\",\"type\":\"text\"}],\"key\":[0,1],\"last_seq\":9,\"rows\":5,\"versions\":9,\"newest\":1706745600000000,\"deletes\":true,\"salt\":\"HI5UONSZTAJFU3ITEZFXETJDDP\",\"digest\":{\"signature\":\"4fda348cac54111dba1d412d0e53c2eb\",\"parts\":1,\"entries\":5}}'),
(3,'notes','{\"current\":\"notes\",\"history\":\"notes_history\",\"view\":\"notes_versions\",\"columns\":[{\"name\":\"who\",\"header\":\"who\",\"source\":\"who\",\"type\":\"text\"},{\"name\":\"said\",\"header\":\"said\",\"source\":\"said\",\"type\":\"text\"},{\"name\":\"_key\",\"type\":\"int\"}],\"key\":[2],\"last_seq\":3,\"rows\":3,\"versions\":3,\"newest\":1798915032879749,\"salt\":\"PQ3YJRAWOPX3Y2PBSCJNTSB3HJ\",\"digest\":{\"signature\":\"5bfad36fa402d08ff4d3cf1de816b3be\",\"parts\":1,\"entries\":3}}'),
(4,'events','{\"current\":\"events\",\"history\":\"events_history\",\"view\":\"events_versions\",\"columns\":[{\"name\":\"id\",\"header\":\"id\",\"source\":\"id\",\"type\":\"int\"},{\"name\":\"at\",\"header\":\"at\",\"source\":\"at\",\"type\":\"instant\"},{\"name\":\"state\",\"header\":\"state\",\"source\":\"state\",\"type\":\"text\"},{\"name\":\"owner\",\"header\":\"owner\",\"source\":\"owner\",\"type\":\"text\"},{\"name\":\"_given\",\"type\":\"text\"}],\"key\":[0],\"time_column\":\"at\",\"delete_when\":\"state=gone\",\"last_seq\":4,\"rows\":1,\"versions\":4,\"newest\":1704758400000000,\"unordered\":true,\"deletes\":true,\"salt\":\"LCO67V2R2SPK3HANHIHRYP2WTH\"}'),
(5,'people','{\"current\":\"people\",\"history\":\"people_history\",\"view\":\"people_versions\",\"columns\":[{\"name\":\"email\",\"header\":\"email\",\"source\":\"email\",\"type\":\"text\"},{\"name\":\"age\",\"header\":\"age\",\"source\":\"age\",\"type\":\"int\",\"fixed\":true}],\"key\":[0],\"last_seq\":2,\"rows\":1,\"versions\":1,\"newest\":1798915033340150,\"revision\":1,\"salt\":\"A7DCQIBFJ2PMT67K42ZDW7EL66\",\"forgotten\":1}'),
(6,'pages','{\"current\":\"pages\",\"history\":\"pages_history\",\"view\":\"pages_versions\",\"columns\":[{\"name\":\"url\",\"header\":\"url\",\"source\":\"url\",\"type\":\"text\"},{\"name\":\"hits\",\"header\":\"hits\",\"source\":\"hits\",\"type\":\"int\"}],\"key\":[0],\"last_seq\":2,\"rows\":2,\"versions\":2,\"newest\":1798915033424948,\"salt\":\"ZS4JOUBLOCHOE37SV42RCXIBSY\",\"digest\":{\"signature\":\"2431dee02c492eb935169ffd6cb30b8a\",\"parts\":1,\"entries\":2}}'),
(7,'offers','{\"current\":\"offers\",\"history\":\"offers_history\",\"view\":\"offers_versions\",\"columns\":[{\"name\":\"id\",\"header\":\"id\",\"source\":\"id\",\"type\":\"int\"},{\"name\":\"rent\",\"header\":\"rent\",\"source\":\"rent\",\"type\":\"int\"}],\"key\":[0],\"last_seq\":4,\"rows\":3,\"versions\":4,\"newest\":1798915036232185,\"salt\":\"UDPVS5NERCRGD376CERDE5W6YF\",\"digest\":{\"signature\":\"5c094b4790aee330e5eb71d4f20f4cf6\",\"parts\":3,\"entries\":5}}'),
(8,'orders','{\"current\":\"orders\",\"history\":\"orders_history\",\"view\":\"orders_versions\",\"columns\":[{\"name\":\"id\",\"header\":\"id\",\"source\":\"id\",\"type\":\"int\"},{\"name\":\"total\",\"header\":\"total\",\"source\":\"total\",\"type\":\"int\"},{\"name\":\"changed\",\"header\":\"changed\",\"source\":\"changed\",\"type\":\"int\"}],\"key\":[0],\"last_seq\":2,\"rows\":2,\"versions\":2,\"newest\":1798915033905510,\"salt\":\"TSIOWRHDPY3HFEUPM72U3M2FKL\"}'),
(9,'pim_songs','{\"current\":\"pim_songs\",\"history\":\"pim_songs_history\",\"view\":\"pim_songs_versions\",\"columns\":[{\"name\":\"id\",\"header\":\"id\",\"source\":\"id\",\"type\":\"int\"},{\"name\":\"title\",\"header\":\"title\",\"source\":\"title\",\"type\":\"text\"},{\"name\":\"duration\",\"header\":\"duration\",\"source\":\"duration\",\"type\":\"int\"},{\"name\":\"final\",\"header\":\"final\",\"source\":\"of the row\\u001efinal\",\"type\":\"bool\"},{\"name\":\"archived\",\"header\":\"archived\",\"source\":\"of the row\\u001earchived\",\"type\":\"bool\"}],\"key\":[0],\"links\":[{\"name\":\"album\",\"column\":\"id\",\"to\":\"pim_albums\",\"to_column\":\"id\",\"through\":{\"table\":\"pim_songs_album\",\"from\":\"from_id\",\"to\":\"to_id\",\"order\":\"position\"}}],\"origin\":\"catalogue \\\"pim_\\\" \\\"\\\" [\\\"songs\\\"]\",\"last_seq\":5,\"rows\":5,\"versions\":5,\"newest\":1798915034140028,\"salt\":\"KD77NTFKU5YWMMC4XG26TUCIZR\"}'),
(10,'pim_albums','{\"current\":\"pim_albums\",\"history\":\"pim_albums_history\",\"view\":\"pim_albums_versions\",\"columns\":[{\"name\":\"id\",\"header\":\"id\",\"source\":\"id\",\"type\":\"int\"},{\"name\":\"name\",\"header\":\"name\",\"source\":\"name\",\"type\":\"json\"},{\"name\":\"rating\",\"header\":\"rating\",\"source\":\"rating\",\"type\":\"decimal\"},{\"name\":\"final\",\"header\":\"final\",\"source\":\"of the row\\u001efinal\",\"type\":\"bool\"},{\"name\":\"archived\",\"header\":\"archived\",\"source\":\"of the row\\u001earchived\",\"type\":\"bool\"}],\"key\":[0],\"origin\":\"catalogue \\\"pim_\\\" \\\"\\\" [\\\"albums\\\"]\",\"last_seq\":3,\"rows\":3,\"versions\":3,\"newest\":1798915034140028,\"salt\":\"OGPWE576SSEILFGPQJ25Z4CC7W\"}'),
(11,'pim_songs_album','{\"current\":\"pim_songs_album\",\"history\":\"pim_songs_album_history\",\"view\":\"pim_songs_album_versions\",\"columns\":[{\"name\":\"from_id\",\"header\":\"from_id\",\"source\":\"from_id\",\"type\":\"int\"},{\"name\":\"to_id\",\"header\":\"to_id\",\"source\":\"to_id\",\"type\":\"int\"},{\"name\":\"position\",\"header\":\"position\",\"source\":\"position\",\"type\":\"int\"}],\"key\":[0,1],\"origin\":\"catalogue \\\"pim_\\\" \\\"\\\" [\\\"songs\\\" \\\"album\\\"]\",\"last_seq\":4,\"rows\":4,\"versions\":4,\"newest\":1798915034140028,\"salt\":\"CZJGK2GOC27NV3OM6GS4ZSOCVM\"}'),
(12,'sample','{\"current\":\"sample\",\"history\":\"sample_history\",\"view\":\"sample_versions\",\"columns\":[{\"name\":\"uuid\",\"header\":\"uuid\",\"source\":\"uuid\",\"type\":\"text\"},{\"name\":\"ul\",\"header\":\"ul\",\"source\":\"ul\",\"type\":\"int\"},{\"name\":\"name\",\"header\":\"name\",\"source\":\"name\",\"type\":\"text\"},{\"name\":\"message_time\",\"header\":\"message_time\",\"source\":\"message_time\",\"type\":\"instant\"},{\"name\":\"message_parent_type\",\"header\":\"message_parent_type\",\"source\":\"message_parent_type\",\"type\":\"text\"},{\"name\":\"message_parent_id\",\"header\":\"message_parent_id\",\"source\":\"message_parent_id\",\"type\":\"text\"},{\"name\":\"message_position\",\"header\":\"message_position\",\"source\":\"message_position\",\"type\":\"text\"},{\"name\":\"_given\",\"type\":\"text\"}],\"key\":[0],\"time_column\":\"message_time\",\"delete_when\":\"message_deleted=true\",\"last_seq\":3,\"rows\":2,\"versions\":3,\"newest\":1706918400000000,\"unordered\":true,\"resource\":{\"keys\":[\"sample\",\"samples\"],\"id\":\"uuid\",\"types\":[\"sample\",\"samples\",\"tube\",\"tubes\"]},\"salt\":\"VLOEA75FMM6CFLV24NEYQSFAFO\"}'),
(13,'tube','{\"current\":\"tube\",\"history\":\"tube_history\",\"view\":\"tube_versions\",\"columns\":[{\"name\":\"uuid\",\"header\":\"uuid\",\"source\":\"uuid\",\"type\":\"text\"},{\"name\":\"wells\",\"header\":\"wells\",\"source\":\"wells\",\"type\":\"json\"},{\"name\":\"message_time\",\"header\":\"message_time\",\"source\":\"message_time\",\"type\":\"instant\"},{\"name\":\"_given\",\"type\":\"text\"}],\"key\":[0],\"time_column\":\"message_time\",\"delete_when\":\"message_deleted=true\",\"last_seq\":1,\"rows\":1,\"versions\":1,\"newest\":1706918400000000,\"unordered\":true,\"resource\":{\"keys\":[\"tube\",\"tubes\"],\"id\":\"uuid\",\"types\":[\"sample\",\"samples\",\"tube\",\"tubes\"]},\"salt\":\"G7YQ5HJUOEJHSSHUMT7BVRSD7I\"}'),
(14,'rents','{\"current\":\"rents\",\"history\":\"rents_history\",\"view\":\"rents_versions\",\"columns\":[{\"name\":\"id\",\"header\":\"id\",\"source\":\"id\",\"type\":\"int\"},{\"name\":\"rent\",\"header\":\"rent\",\"source\":\"rent\",\"type\":\"int\"}],\"key\":[0],\"last_seq\":2,\"rows\":2,\"versions\":2,\"newest\":1704067200000000,\"salt\":\"U7EL2ZBEIXGAP6F3THUNGWMQZF\",\"digest\":{\"signature\":\"302865730140bc2eb8fec825b5c33105\",\"parts\":1,\"entries\":2}}'),
(15,'stock_staff','{\"current\":\"stock_staff\",\"history\":\"stock_staff_history\",\"view\":\"stock_staff_versions\",\"columns\":[{\"name\":\"site\",\"header\":\"site\",\"source\":\"site\",\"type\":\"text\",\"fixed\":true},{\"name\":\"sku\",\"header\":\"sku\",\"source\":\"sku\",\"type\":\"int\",\"fixed\":true},{\"name\":\"note\",\"header\":\"note\",\"source\":\"note\",\"type\":\"text\",\"fixed\":true},{\"name\":\"edited_by\",\"header\":\"edited_by\",\"source\":\"edited_by\",\"type\":\"text\",\"fixed\":true}],\"key\":[0,1],\"origin\":\"staff of stock\",\"last_seq\":1,\"rows\":1,\"versions\":1,\"newest\":1798915036043510,\"salt\":\"Y6TOO6EXFFX7KWKZGMDKLCBOP6\"}');
/*!40000 ALTER TABLE `_garner_tables` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_garner_trail`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_garner_trail` (
  `mailbox` bigint(20) NOT NULL,
  `last` bigint(20) NOT NULL,
  `acknowledged` bigint(20) DEFAULT NULL,
  `hashes` longblob DEFAULT NULL,
  PRIMARY KEY (`mailbox`,`last`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_garner_trail` WRITE;
/*!40000 ALTER TABLE `_garner_trail` DISABLE KEYS */;
/*!40000 ALTER TABLE `_garner_trail` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_garner_upkeep`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_garner_upkeep` (
  `id` bigint(20) NOT NULL,
  `drifted` tinyint(1) DEFAULT NULL,
  `edition` bigint(20) DEFAULT NULL,
  `triggers` longtext DEFAULT NULL,
  `view` longtext DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_garner_upkeep` WRITE;
/*!40000 ALTER TABLE `_garner_upkeep` DISABLE KEYS */;
INSERT INTO `_garner_upkeep` VALUES
(1,0,7550603848590856809,'5ec7ea2fcca2d3a4','3ceea3a2c8a1c0fe37d413a3da943dbe5afe36de648bd83354edb40ee0e48e03'),
(2,0,8269212285998658809,'4ce165b6b3035442','de5735128b59244447b3d991b369bf0f488aabde0256fd197ba58469e116cac7'),
(3,0,1575181374619159004,'2f93286d1797f6ad','9f59f5c7ab396ab22f4a74abc98fb9771445a9f096f39d7e6aab7acf2ea521a8'),
(4,0,417981031939001793,'c70b33f58dd9dc8','08e91129296c1a492753617ec139bbf93ea1bef3c08da9a694c8b227505be51a'),
(5,0,2791897195501522644,'46466586412349d9','117417d9a4a8ee24bddcdc9bdcf6e179fcb60b6c317243a9c4685511cc6d431c'),
(6,0,6792711628856288157,'dbf504e88aed8645','d0d5c626a3b8fe1ebd7f699598db66b3339b88ebf6c592f5084fe17605ec59d0'),
(7,0,3119824317930869694,'e782b7b64462612e','99cbf8837fa5e2ba83ad71ecb374eaf02d03702241ca55cfe5ffe1f2a863d957'),
(8,0,3794080586062730107,'bd1665f87115f4d','20184aae78c3f3dc2cf4c3203ee21bfe3aaeec1b810ae9df863e797c0bcd55ae'),
(9,0,1231874136231434167,'cb53449d2a1802d5','0a03a1bd09ce93daf3a5f23bcc784154be03325d3a28f028e8e7b424d6bcbfc2'),
(10,0,1639105638458347602,'63422f80a9db4b35','5c50db9a6caf595c1db412000490cf87b247923987d35379d7cefe20d0ef024f'),
(11,0,4736156835266842857,'da3c0a67e7ab7b71','e39809d529c09ee22cb5fa47e66b9a377513b515ca5cdbe4d415533600eaad59'),
(12,0,1770282387116290123,'70de6fce85b343d0','87999cd0a49b4c0dec9170a4ecd4cd8cd2f41d5f5f7b91100230b4fb89889602'),
(13,0,1568203365601900408,'d33a24f3bdb96c26','b345e22e724790dc561562cf5e2faa6e3f1bbafce0d5954671616c484a79ab60'),
(14,0,2535335731963372372,'92c3dc9b6af1c437','7ad7ffd35ffdc3742975246fd81f5c322d4a1919dda29bfaf150e505ad744a40'),
(15,0,4285352751542025145,'5ad60ebf55ea6052','64d10af504ed42e025f3dce5fdc05769a99a34c1fbf1c6d7a55bb68c5197c471');
/*!40000 ALTER TABLE `_garner_upkeep` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_garner_users`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_garner_users` (
  `id` bigint(20) NOT NULL,
  `name` longtext DEFAULT NULL,
  `role` longtext DEFAULT NULL,
  `organisation` longtext DEFAULT NULL,
  `password_hash` longtext DEFAULT NULL,
  `token_hash` longtext DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_garner_users` WRITE;
/*!40000 ALTER TABLE `_garner_users` DISABLE KEYS */;
INSERT INTO `_garner_users` VALUES
(1,'desk','editor','north','$argon2id$v=19$m=65536,t=3,p=4$QUFVN1dOUjZZNENXVFNOTEFCTjVKVUhDSkI$e/r+mD7VcBhlanrl3LTbdGwnwAlA7CuHOoqzkrzBhTk','');
/*!40000 ALTER TABLE `_garner_users` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `current_stock`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `current_stock` (
  `site` varchar(762) NOT NULL,
  `sku` bigint(20) NOT NULL,
  `qty` bigint(20) DEFAULT NULL,
  `bin` longtext DEFAULT NULL,
  `_seq` bigint(20) NOT NULL,
  `_op` varchar(6) NOT NULL,
  `_valid_from` datetime(6) NOT NULL,
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`site`,`sku`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `current_stock` WRITE;
/*!40000 ALTER TABLE `current_stock` DISABLE KEYS */;
INSERT INTO `current_stock` VALUES
('A',1,9,NULL,3,'insert','2024-01-01 00:00:00.000000',3,7203511083056976884),
('a',1,6,NULL,6,'update','2024-02-01 00:00:00.000000',4,3468613501021454209),
('a ',1,11,'x',7,'update','2024-02-01 00:00:00.000000',4,-1536668383631551738),
('b',1,0,NULL,5,'insert','2024-01-01 00:00:00.000000',3,-1930493964382506258),
('b',2,1,'y',8,'insert','2024-02-01 00:00:00.000000',4,541740544212163407);
/*!40000 ALTER TABLE `current_stock` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_2_8269212285998658809_4 BEFORE INSERT ON "current_stock" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 2 FOR UPDATE;
IF _garner_edition <> 8269212285998658809 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 2;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_2_8269212285998658809_5 BEFORE UPDATE ON "current_stock" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 2 FOR UPDATE;
IF _garner_edition <> 8269212285998658809 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 2;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_2_8269212285998658809_6 BEFORE DELETE ON "current_stock" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 2 FOR UPDATE;
IF _garner_edition <> 8269212285998658809 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 2;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `events`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `events` (
  `id` bigint(20) NOT NULL,
  `at` datetime(6) DEFAULT NULL,
  `state` longtext DEFAULT NULL,
  `owner` longtext DEFAULT NULL,
  `_given` longtext DEFAULT NULL,
  `_seq` bigint(20) NOT NULL,
  `_op` varchar(6) NOT NULL,
  `_valid_from` datetime(6) NOT NULL,
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `events` WRITE;
/*!40000 ALTER TABLE `events` DISABLE KEYS */;
INSERT INTO `events` VALUES
(1,'2024-01-09 00:00:00.000000','done','ann','11100',2,'update','2024-01-09 00:00:00.000000',6,620056296645060383);
/*!40000 ALTER TABLE `events` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_4_417981031939001793_4 BEFORE INSERT ON "events" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 4 FOR UPDATE;
IF _garner_edition <> 417981031939001793 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 4;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_4_417981031939001793_5 BEFORE UPDATE ON "events" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 4 FOR UPDATE;
IF _garner_edition <> 417981031939001793 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 4;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_4_417981031939001793_6 BEFORE DELETE ON "events" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 4 FOR UPDATE;
IF _garner_edition <> 417981031939001793 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 4;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `events_history`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `events_history` (
  `id` bigint(20) NOT NULL,
  `at` datetime(6) DEFAULT NULL,
  `state` longtext DEFAULT NULL,
  `owner` longtext DEFAULT NULL,
  `_given` longtext DEFAULT NULL,
  `_seq` bigint(20) NOT NULL AUTO_INCREMENT,
  `_op` varchar(6) NOT NULL DEFAULT 'insert',
  `_valid_from` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`_seq`),
  KEY `_garner_4_versions` (`id`,`_valid_from`,`_seq`)
) ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `events_history` WRITE;
/*!40000 ALTER TABLE `events_history` DISABLE KEYS */;
INSERT INTO `events_history` VALUES
(1,'2024-01-03 00:00:00.000000','open','ann','11110',1,'insert','2024-01-03 00:00:00.000000',6,990285284111978317),
(1,'2024-01-09 00:00:00.000000','done','ann','11100',2,'update','2024-01-09 00:00:00.000000',6,620056296645060383),
(2,'2024-01-04 00:00:00.000000','open','bo','11110',3,'insert','2024-01-04 00:00:00.000000',6,-8281646615454283193),
(2,'2024-01-08 00:00:00.000000','gone','bo','11100',4,'delete','2024-01-08 00:00:00.000000',6,-348413408498965627);
/*!40000 ALTER TABLE `events_history` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_4_417981031939001793_0 BEFORE INSERT ON "events_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 4 FOR UPDATE;
IF _garner_edition <> 417981031939001793 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
IF NEW._op NOT IN ('insert', 'update', 'delete') THEN
  SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = '_op must be insert, update or delete';
END IF;
SELECT max(c._seq) INTO _garner_newest FROM "events" c WHERE c."id" = NEW."id" LOCK IN SHARE MODE;
IF NEW._op = 'insert' AND NEW._hash IS NULL AND _garner_newest IS NOT NULL THEN SET NEW._op = 'update'; END IF;

END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_4_417981031939001793_1 AFTER INSERT ON "events_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 4 FOR UPDATE;
IF _garner_edition <> 417981031939001793 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
SELECT n._seq INTO _garner_newest FROM "events_history" n WHERE n."id" = NEW."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1 LOCK IN SHARE MODE;
IF _garner_newest = NEW._seq THEN
  IF NEW._op = 'delete' THEN DELETE FROM "events" WHERE "id" = NEW."id";
  ELSE INSERT INTO "events" ("id", "at", "state", "owner", "_given", "_seq", "_op", "_valid_from", "_run", "_hash") VALUES (NEW."id", NEW."at", NEW."state", NEW."owner", NEW."_given", NEW."_seq", NEW."_op", NEW."_valid_from", NEW."_run", NEW."_hash") ON DUPLICATE KEY UPDATE "at" = NEW."at", "state" = NEW."state", "owner" = NEW."owner", "_given" = NEW."_given", "_seq" = NEW."_seq", "_op" = NEW."_op", "_valid_from" = NEW."_valid_from", "_run" = NEW."_run", "_hash" = NEW."_hash";
  END IF;
  UPDATE _garner_upkeep SET drifted = _garner_drifted WHERE id = 4;
END IF;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_4_417981031939001793_2 BEFORE UPDATE ON "events_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 4 FOR UPDATE;
IF _garner_edition <> 417981031939001793 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 4;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_4_417981031939001793_3 BEFORE DELETE ON "events_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 4 FOR UPDATE;
IF _garner_edition <> 417981031939001793 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 4;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `events_versions`;
/*!50001 DROP VIEW IF EXISTS `events_versions`*/;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `events_versions` AS SELECT
 NULL AS `id`,
 NULL AS `at`,
 NULL AS `state`,
 NULL AS `owner`,
 NULL AS `_given`,
 NULL AS `_seq`,
 NULL AS `_op`,
 NULL AS `_valid_from`,
 NULL AS `_run`,
 NULL AS `_hash`,
 NULL AS `_valid_to` */;
SET character_set_client = @saved_cs_client;
DROP TABLE IF EXISTS `historic_stock`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `historic_stock` (
  `site` varchar(762) NOT NULL,
  `sku` bigint(20) NOT NULL,
  `qty` bigint(20) DEFAULT NULL,
  `bin` longtext DEFAULT NULL,
  `_seq` bigint(20) NOT NULL AUTO_INCREMENT,
  `_op` varchar(6) NOT NULL DEFAULT 'insert',
  `_valid_from` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`_seq`),
  KEY `_garner_2_versions` (`site`,`sku`,`_valid_from`,`_seq`)
) ENGINE=InnoDB AUTO_INCREMENT=10 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `historic_stock` WRITE;
/*!40000 ALTER TABLE `historic_stock` DISABLE KEYS */;
INSERT INTO `historic_stock` VALUES
('a',1,5,NULL,1,'insert','2024-01-01 00:00:00.000000',3,-3305028990880646232),
('a',2,7,NULL,2,'insert','2024-01-01 00:00:00.000000',3,-5164612481128960943),
('A',1,9,NULL,3,'insert','2024-01-01 00:00:00.000000',3,7203511083056976884),
('a ',1,11,NULL,4,'insert','2024-01-01 00:00:00.000000',3,7045923273157180152),
('b',1,0,NULL,5,'insert','2024-01-01 00:00:00.000000',3,-1930493964382506258),
('a',1,6,NULL,6,'update','2024-02-01 00:00:00.000000',4,3468613501021454209),
('a ',1,11,'x',7,'update','2024-02-01 00:00:00.000000',4,-1536668383631551738),
('b',2,1,'y',8,'insert','2024-02-01 00:00:00.000000',4,541740544212163407),
('a',2,7,NULL,9,'delete','2024-02-01 00:00:00.000000',4,-5164612481128960943);
/*!40000 ALTER TABLE `historic_stock` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_2_8269212285998658809_0 BEFORE INSERT ON "historic_stock" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 2 FOR UPDATE;
IF _garner_edition <> 8269212285998658809 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
IF NEW._op NOT IN ('insert', 'update', 'delete') THEN
  SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = '_op must be insert, update or delete';
END IF;
SELECT max(c._seq) INTO _garner_newest FROM "current_stock" c WHERE c."site" = NEW."site" AND c."sku" = NEW."sku" LOCK IN SHARE MODE;
IF NEW._op = 'insert' AND NEW._hash IS NULL AND _garner_newest IS NOT NULL THEN SET NEW._op = 'update'; END IF;

END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_2_8269212285998658809_1 AFTER INSERT ON "historic_stock" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 2 FOR UPDATE;
IF _garner_edition <> 8269212285998658809 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
SELECT n._seq INTO _garner_newest FROM "historic_stock" n WHERE n."site" = NEW."site" AND n."sku" = NEW."sku" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1 LOCK IN SHARE MODE;
IF _garner_newest = NEW._seq THEN
  IF NEW._op = 'delete' THEN DELETE FROM "current_stock" WHERE "site" = NEW."site" AND "sku" = NEW."sku";
  ELSE INSERT INTO "current_stock" ("site", "sku", "qty", "bin", "_seq", "_op", "_valid_from", "_run", "_hash") VALUES (NEW."site", NEW."sku", NEW."qty", NEW."bin", NEW."_seq", NEW."_op", NEW."_valid_from", NEW."_run", NEW."_hash") ON DUPLICATE KEY UPDATE "qty" = NEW."qty", "bin" = NEW."bin", "_seq" = NEW."_seq", "_op" = NEW."_op", "_valid_from" = NEW."_valid_from", "_run" = NEW."_run", "_hash" = NEW."_hash";
  END IF;
  UPDATE _garner_upkeep SET drifted = _garner_drifted WHERE id = 2;
END IF;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_2_8269212285998658809_2 BEFORE UPDATE ON "historic_stock" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 2 FOR UPDATE;
IF _garner_edition <> 8269212285998658809 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 2;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_2_8269212285998658809_3 BEFORE DELETE ON "historic_stock" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 2 FOR UPDATE;
IF _garner_edition <> 8269212285998658809 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 2;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `notes`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `notes` (
  `who` longtext DEFAULT NULL,
  `said` longtext DEFAULT NULL,
  `_key` bigint(20) NOT NULL,
  `_seq` bigint(20) NOT NULL,
  `_op` varchar(6) NOT NULL,
  `_valid_from` datetime(6) NOT NULL,
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `notes` WRITE;
/*!40000 ALTER TABLE `notes` DISABLE KEYS */;
INSERT INTO `notes` VALUES
('ann','yes',-264676503380481344,1,'insert','2027-01-02 18:37:12.879749',5,-529353006760962688),
('ann','yes',-264676503380481343,2,'insert','2027-01-02 18:37:12.879749',5,-529353006760962688),
('bo','no',1418080987094399152,3,'insert','2027-01-02 18:37:12.879749',5,2836161974188798305);
/*!40000 ALTER TABLE `notes` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_3_1575181374619159004_4 BEFORE INSERT ON "notes" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 3 FOR UPDATE;
IF _garner_edition <> 1575181374619159004 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 3;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_3_1575181374619159004_5 BEFORE UPDATE ON "notes" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 3 FOR UPDATE;
IF _garner_edition <> 1575181374619159004 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 3;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_3_1575181374619159004_6 BEFORE DELETE ON "notes" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 3 FOR UPDATE;
IF _garner_edition <> 1575181374619159004 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 3;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `notes_history`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `notes_history` (
  `who` longtext DEFAULT NULL,
  `said` longtext DEFAULT NULL,
  `_key` bigint(20) NOT NULL DEFAULT 0,
  `_seq` bigint(20) NOT NULL AUTO_INCREMENT,
  `_op` varchar(6) NOT NULL DEFAULT 'insert',
  `_valid_from` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`_seq`),
  KEY `_garner_3_versions` (`_key`,`_valid_from`,`_seq`)
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `notes_history` WRITE;
/*!40000 ALTER TABLE `notes_history` DISABLE KEYS */;
INSERT INTO `notes_history` VALUES
('ann','yes',-264676503380481344,1,'insert','2027-01-02 18:37:12.879749',5,-529353006760962688),
('ann','yes',-264676503380481343,2,'insert','2027-01-02 18:37:12.879749',5,-529353006760962688),
('bo','no',1418080987094399152,3,'insert','2027-01-02 18:37:12.879749',5,2836161974188798305);
/*!40000 ALTER TABLE `notes_history` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_3_1575181374619159004_0 BEFORE INSERT ON "notes_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 3 FOR UPDATE;
IF _garner_edition <> 1575181374619159004 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
IF NEW._op NOT IN ('insert', 'update', 'delete') THEN
  SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = '_op must be insert, update or delete';
END IF;
SELECT max(c._seq) INTO _garner_newest FROM "notes" c WHERE c."_key" = NEW."_key" LOCK IN SHARE MODE;
IF NEW._op = 'insert' AND NEW._hash IS NULL AND _garner_newest IS NOT NULL THEN SET NEW._op = 'update'; END IF;
IF NEW._key = 0 THEN SET NEW._key = CONV(LEFT(SHA2(UUID(), 256), 15), 16, 10); END IF;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_3_1575181374619159004_1 AFTER INSERT ON "notes_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 3 FOR UPDATE;
IF _garner_edition <> 1575181374619159004 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
SELECT n._seq INTO _garner_newest FROM "notes_history" n WHERE n."_key" = NEW."_key" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1 LOCK IN SHARE MODE;
IF _garner_newest = NEW._seq THEN
  IF NEW._op = 'delete' THEN DELETE FROM "notes" WHERE "_key" = NEW."_key";
  ELSE INSERT INTO "notes" ("who", "said", "_key", "_seq", "_op", "_valid_from", "_run", "_hash") VALUES (NEW."who", NEW."said", NEW."_key", NEW."_seq", NEW."_op", NEW."_valid_from", NEW."_run", NEW."_hash") ON DUPLICATE KEY UPDATE "who" = NEW."who", "said" = NEW."said", "_seq" = NEW."_seq", "_op" = NEW."_op", "_valid_from" = NEW."_valid_from", "_run" = NEW."_run", "_hash" = NEW."_hash";
  END IF;
  UPDATE _garner_upkeep SET drifted = _garner_drifted WHERE id = 3;
END IF;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_3_1575181374619159004_2 BEFORE UPDATE ON "notes_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 3 FOR UPDATE;
IF _garner_edition <> 1575181374619159004 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 3;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_3_1575181374619159004_3 BEFORE DELETE ON "notes_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 3 FOR UPDATE;
IF _garner_edition <> 1575181374619159004 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 3;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `notes_versions`;
/*!50001 DROP VIEW IF EXISTS `notes_versions`*/;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `notes_versions` AS SELECT
 NULL AS `who`,
 NULL AS `said`,
 NULL AS `_key`,
 NULL AS `_seq`,
 NULL AS `_op`,
 NULL AS `_valid_from`,
 NULL AS `_run`,
 NULL AS `_hash`,
 NULL AS `_valid_to` */;
SET character_set_client = @saved_cs_client;
DROP TABLE IF EXISTS `offers`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `offers` (
  `id` bigint(20) NOT NULL,
  `rent` bigint(20) DEFAULT NULL,
  `_seq` bigint(20) NOT NULL,
  `_op` varchar(6) NOT NULL,
  `_valid_from` datetime(6) NOT NULL,
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `offers` WRITE;
/*!40000 ALTER TABLE `offers` DISABLE KEYS */;
INSERT INTO `offers` VALUES
(1,900,1,'insert','2027-01-02 18:37:13.656047',9,7415357718742523827),
(2,800,3,'update','2027-01-02 18:37:13.656047',9,-3010771373821544437),
(5,500,4,'insert','2027-01-02 18:37:16.232185',15,-1529461888668285555);
/*!40000 ALTER TABLE `offers` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_7_3119824317930869694_4 BEFORE INSERT ON "offers" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 7 FOR UPDATE;
IF _garner_edition <> 3119824317930869694 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 7;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_7_3119824317930869694_5 BEFORE UPDATE ON "offers" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 7 FOR UPDATE;
IF _garner_edition <> 3119824317930869694 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 7;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_7_3119824317930869694_6 BEFORE DELETE ON "offers" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 7 FOR UPDATE;
IF _garner_edition <> 3119824317930869694 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 7;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `offers_history`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `offers_history` (
  `id` bigint(20) NOT NULL,
  `rent` bigint(20) DEFAULT NULL,
  `_seq` bigint(20) NOT NULL AUTO_INCREMENT,
  `_op` varchar(6) NOT NULL DEFAULT 'insert',
  `_valid_from` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`_seq`),
  KEY `_garner_7_versions` (`id`,`_valid_from`,`_seq`)
) ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `offers_history` WRITE;
/*!40000 ALTER TABLE `offers_history` DISABLE KEYS */;
INSERT INTO `offers_history` VALUES
(1,900,1,'insert','2027-01-02 18:37:13.656047',9,7415357718742523827),
(2,750,2,'insert','2027-01-02 18:37:13.656047',9,-8364232898933017183),
(2,800,3,'update','2027-01-02 18:37:13.656047',9,-3010771373821544437),
(5,500,4,'insert','2027-01-02 18:37:16.232185',15,-1529461888668285555);
/*!40000 ALTER TABLE `offers_history` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_7_3119824317930869694_0 BEFORE INSERT ON "offers_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 7 FOR UPDATE;
IF _garner_edition <> 3119824317930869694 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
IF NEW._op NOT IN ('insert', 'update', 'delete') THEN
  SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = '_op must be insert, update or delete';
END IF;
SELECT max(c._seq) INTO _garner_newest FROM "offers" c WHERE c."id" = NEW."id" LOCK IN SHARE MODE;
IF NEW._op = 'insert' AND NEW._hash IS NULL AND _garner_newest IS NOT NULL THEN SET NEW._op = 'update'; END IF;

END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_7_3119824317930869694_1 AFTER INSERT ON "offers_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 7 FOR UPDATE;
IF _garner_edition <> 3119824317930869694 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
SELECT n._seq INTO _garner_newest FROM "offers_history" n WHERE n."id" = NEW."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1 LOCK IN SHARE MODE;
IF _garner_newest = NEW._seq THEN
  IF NEW._op = 'delete' THEN DELETE FROM "offers" WHERE "id" = NEW."id";
  ELSE INSERT INTO "offers" ("id", "rent", "_seq", "_op", "_valid_from", "_run", "_hash") VALUES (NEW."id", NEW."rent", NEW."_seq", NEW."_op", NEW."_valid_from", NEW."_run", NEW."_hash") ON DUPLICATE KEY UPDATE "rent" = NEW."rent", "_seq" = NEW."_seq", "_op" = NEW."_op", "_valid_from" = NEW."_valid_from", "_run" = NEW."_run", "_hash" = NEW."_hash";
  END IF;
  UPDATE _garner_upkeep SET drifted = _garner_drifted WHERE id = 7;
END IF;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_7_3119824317930869694_2 BEFORE UPDATE ON "offers_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 7 FOR UPDATE;
IF _garner_edition <> 3119824317930869694 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 7;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_7_3119824317930869694_3 BEFORE DELETE ON "offers_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 7 FOR UPDATE;
IF _garner_edition <> 3119824317930869694 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 7;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `offers_versions`;
/*!50001 DROP VIEW IF EXISTS `offers_versions`*/;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `offers_versions` AS SELECT
 NULL AS `id`,
 NULL AS `rent`,
 NULL AS `_seq`,
 NULL AS `_op`,
 NULL AS `_valid_from`,
 NULL AS `_run`,
 NULL AS `_hash`,
 NULL AS `_valid_to` */;
SET character_set_client = @saved_cs_client;
DROP TABLE IF EXISTS `orders`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `orders` (
  `id` bigint(20) NOT NULL,
  `total` bigint(20) DEFAULT NULL,
  `changed` bigint(20) DEFAULT NULL,
  `_seq` bigint(20) NOT NULL,
  `_op` varchar(6) NOT NULL,
  `_valid_from` datetime(6) NOT NULL,
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `orders` WRITE;
/*!40000 ALTER TABLE `orders` DISABLE KEYS */;
INSERT INTO `orders` VALUES
(1,10,100,1,'insert','2027-01-02 18:37:13.905510',10,6373422229510205878),
(2,20,200,2,'insert','2027-01-02 18:37:13.905510',10,-1616786911876895715);
/*!40000 ALTER TABLE `orders` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_8_3794080586062730107_4 BEFORE INSERT ON "orders" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 8 FOR UPDATE;
IF _garner_edition <> 3794080586062730107 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 8;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_8_3794080586062730107_5 BEFORE UPDATE ON "orders" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 8 FOR UPDATE;
IF _garner_edition <> 3794080586062730107 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 8;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_8_3794080586062730107_6 BEFORE DELETE ON "orders" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 8 FOR UPDATE;
IF _garner_edition <> 3794080586062730107 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 8;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `orders_history`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `orders_history` (
  `id` bigint(20) NOT NULL,
  `total` bigint(20) DEFAULT NULL,
  `changed` bigint(20) DEFAULT NULL,
  `_seq` bigint(20) NOT NULL AUTO_INCREMENT,
  `_op` varchar(6) NOT NULL DEFAULT 'insert',
  `_valid_from` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`_seq`),
  KEY `_garner_8_versions` (`id`,`_valid_from`,`_seq`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `orders_history` WRITE;
/*!40000 ALTER TABLE `orders_history` DISABLE KEYS */;
INSERT INTO `orders_history` VALUES
(1,10,100,1,'insert','2027-01-02 18:37:13.905510',10,6373422229510205878),
(2,20,200,2,'insert','2027-01-02 18:37:13.905510',10,-1616786911876895715);
/*!40000 ALTER TABLE `orders_history` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_8_3794080586062730107_0 BEFORE INSERT ON "orders_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 8 FOR UPDATE;
IF _garner_edition <> 3794080586062730107 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
IF NEW._op NOT IN ('insert', 'update', 'delete') THEN
  SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = '_op must be insert, update or delete';
END IF;
SELECT max(c._seq) INTO _garner_newest FROM "orders" c WHERE c."id" = NEW."id" LOCK IN SHARE MODE;
IF NEW._op = 'insert' AND NEW._hash IS NULL AND _garner_newest IS NOT NULL THEN SET NEW._op = 'update'; END IF;

END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_8_3794080586062730107_1 AFTER INSERT ON "orders_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 8 FOR UPDATE;
IF _garner_edition <> 3794080586062730107 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
SELECT n._seq INTO _garner_newest FROM "orders_history" n WHERE n."id" = NEW."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1 LOCK IN SHARE MODE;
IF _garner_newest = NEW._seq THEN
  IF NEW._op = 'delete' THEN DELETE FROM "orders" WHERE "id" = NEW."id";
  ELSE INSERT INTO "orders" ("id", "total", "changed", "_seq", "_op", "_valid_from", "_run", "_hash") VALUES (NEW."id", NEW."total", NEW."changed", NEW."_seq", NEW."_op", NEW."_valid_from", NEW."_run", NEW."_hash") ON DUPLICATE KEY UPDATE "total" = NEW."total", "changed" = NEW."changed", "_seq" = NEW."_seq", "_op" = NEW."_op", "_valid_from" = NEW."_valid_from", "_run" = NEW."_run", "_hash" = NEW."_hash";
  END IF;
  UPDATE _garner_upkeep SET drifted = _garner_drifted WHERE id = 8;
END IF;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_8_3794080586062730107_2 BEFORE UPDATE ON "orders_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 8 FOR UPDATE;
IF _garner_edition <> 3794080586062730107 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 8;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_8_3794080586062730107_3 BEFORE DELETE ON "orders_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 8 FOR UPDATE;
IF _garner_edition <> 3794080586062730107 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 8;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `orders_versions`;
/*!50001 DROP VIEW IF EXISTS `orders_versions`*/;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `orders_versions` AS SELECT
 NULL AS `id`,
 NULL AS `total`,
 NULL AS `changed`,
 NULL AS `_seq`,
 NULL AS `_op`,
 NULL AS `_valid_from`,
 NULL AS `_run`,
 NULL AS `_hash`,
 NULL AS `_valid_to` */;
SET character_set_client = @saved_cs_client;
DROP TABLE IF EXISTS `pages`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `pages` (
  `url` longtext NOT NULL,
  `hits` bigint(20) DEFAULT NULL,
  `_seq` bigint(20) NOT NULL,
  `_op` varchar(6) NOT NULL,
  `_valid_from` datetime(6) NOT NULL,
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  `_garner_key_hash` binary(32) GENERATED ALWAYS AS (unhex(sha2(concat_ws(',',hex(cast(`url` as char charset binary))),256))) STORED INVISIBLE,
  PRIMARY KEY (`url`(764),`_seq`),
  UNIQUE KEY `_garner_key_hash` (`_garner_key_hash`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `pages` WRITE;
/*!40000 ALTER TABLE `pages` DISABLE KEYS */;
INSERT INTO `pages` (`url`, `hits`, `_seq`, `_op`, `_valid_from`, `_run`, `_hash`, `_garner_key_hash`) VALUES ('/',1,1,'insert','2027-01-02 18:37:13.424948',8,-5207924961833090132,0xB4B51F5BB4E8064915FA97864BFCCA8961777EAD5FD70B7FF073F9655E363E26),
('/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/',2,2,'insert','2027-01-02 18:37:13.424948',8,-3810227131607155303,0x2D7898582FF8FF2B8D265CA8A2955E5FF6A445A0BF9AFA0F7A450FA04DE5FA70);
/*!40000 ALTER TABLE `pages` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_6_6792711628856288157_4 BEFORE INSERT ON "pages" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 6 FOR UPDATE;
IF _garner_edition <> 6792711628856288157 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 6;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_6_6792711628856288157_5 BEFORE UPDATE ON "pages" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 6 FOR UPDATE;
IF _garner_edition <> 6792711628856288157 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 6;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_6_6792711628856288157_6 BEFORE DELETE ON "pages" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 6 FOR UPDATE;
IF _garner_edition <> 6792711628856288157 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 6;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `pages_history`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `pages_history` (
  `url` longtext NOT NULL,
  `hits` bigint(20) DEFAULT NULL,
  `_seq` bigint(20) NOT NULL AUTO_INCREMENT,
  `_op` varchar(6) NOT NULL DEFAULT 'insert',
  `_valid_from` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`_seq`),
  KEY `_garner_6_versions` (`url`(764),`_valid_from`,`_seq`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `pages_history` WRITE;
/*!40000 ALTER TABLE `pages_history` DISABLE KEYS */;
INSERT INTO `pages_history` VALUES
('/',1,1,'insert','2027-01-02 18:37:13.424948',8,-5207924961833090132),
('/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/',2,2,'insert','2027-01-02 18:37:13.424948',8,-3810227131607155303);
/*!40000 ALTER TABLE `pages_history` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_6_6792711628856288157_0 BEFORE INSERT ON "pages_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 6 FOR UPDATE;
IF _garner_edition <> 6792711628856288157 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
IF NEW._op NOT IN ('insert', 'update', 'delete') THEN
  SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = '_op must be insert, update or delete';
END IF;
SELECT max(c._seq) INTO _garner_newest FROM "pages" c WHERE c."url" = NEW."url" LOCK IN SHARE MODE;
IF NEW._op = 'insert' AND NEW._hash IS NULL AND _garner_newest IS NOT NULL THEN SET NEW._op = 'update'; END IF;

END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_6_6792711628856288157_1 AFTER INSERT ON "pages_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 6 FOR UPDATE;
IF _garner_edition <> 6792711628856288157 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
SELECT n._seq INTO _garner_newest FROM "pages_history" n WHERE n."url" = NEW."url" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1 LOCK IN SHARE MODE;
IF _garner_newest = NEW._seq THEN
  IF NEW._op = 'delete' THEN DELETE FROM "pages" WHERE "url" = NEW."url";
  ELSE INSERT INTO "pages" ("url", "hits", "_seq", "_op", "_valid_from", "_run", "_hash") VALUES (NEW."url", NEW."hits", NEW."_seq", NEW."_op", NEW."_valid_from", NEW."_run", NEW."_hash") ON DUPLICATE KEY UPDATE "hits" = NEW."hits", "_seq" = NEW."_seq", "_op" = NEW."_op", "_valid_from" = NEW."_valid_from", "_run" = NEW."_run", "_hash" = NEW."_hash";
  END IF;
  UPDATE _garner_upkeep SET drifted = _garner_drifted WHERE id = 6;
END IF;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_6_6792711628856288157_2 BEFORE UPDATE ON "pages_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 6 FOR UPDATE;
IF _garner_edition <> 6792711628856288157 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 6;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_6_6792711628856288157_3 BEFORE DELETE ON "pages_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 6 FOR UPDATE;
IF _garner_edition <> 6792711628856288157 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 6;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `pages_versions`;
/*!50001 DROP VIEW IF EXISTS `pages_versions`*/;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `pages_versions` AS SELECT
 NULL AS `url`,
 NULL AS `hits`,
 NULL AS `_seq`,
 NULL AS `_op`,
 NULL AS `_valid_from`,
 NULL AS `_run`,
 NULL AS `_hash`,
 NULL AS `_valid_to` */;
SET character_set_client = @saved_cs_client;
DROP TABLE IF EXISTS `people`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `people` (
  `email` varchar(764) NOT NULL,
  `age` bigint(20) DEFAULT NULL,
  `_seq` bigint(20) NOT NULL,
  `_op` varchar(6) NOT NULL,
  `_valid_from` datetime(6) NOT NULL,
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`email`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `people` WRITE;
/*!40000 ALTER TABLE `people` DISABLE KEYS */;
INSERT INTO `people` VALUES
('ann@example.org',31,1,'insert','2027-01-02 18:37:13.340150',7,-2516715043263371605),
('di@example.org',28,3,'insert','2027-01-02 18:37:16.271757',NULL,NULL);
/*!40000 ALTER TABLE `people` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_5_2791897195501522644_4 BEFORE INSERT ON "people" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 5 FOR UPDATE;
IF _garner_edition <> 2791897195501522644 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 5;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_5_2791897195501522644_5 BEFORE UPDATE ON "people" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 5 FOR UPDATE;
IF _garner_edition <> 2791897195501522644 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 5;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_5_2791897195501522644_6 BEFORE DELETE ON "people" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 5 FOR UPDATE;
IF _garner_edition <> 2791897195501522644 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 5;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `people_history`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `people_history` (
  `email` varchar(764) NOT NULL,
  `age` bigint(20) DEFAULT NULL,
  `_seq` bigint(20) NOT NULL AUTO_INCREMENT,
  `_op` varchar(6) NOT NULL DEFAULT 'insert',
  `_valid_from` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`_seq`),
  KEY `_garner_5_versions` (`email`,`_valid_from`,`_seq`)
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `people_history` WRITE;
/*!40000 ALTER TABLE `people_history` DISABLE KEYS */;
INSERT INTO `people_history` VALUES
('ann@example.org',31,1,'insert','2027-01-02 18:37:13.340150',7,-2516715043263371605),
('di@example.org',28,3,'insert','2027-01-02 18:37:16.271757',NULL,NULL);
/*!40000 ALTER TABLE `people_history` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_5_2791897195501522644_0 BEFORE INSERT ON "people_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 5 FOR UPDATE;
IF _garner_edition <> 2791897195501522644 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
IF NEW._op NOT IN ('insert', 'update', 'delete') THEN
  SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = '_op must be insert, update or delete';
END IF;
SELECT max(c._seq) INTO _garner_newest FROM "people" c WHERE c."email" = NEW."email" LOCK IN SHARE MODE;
IF NEW._op = 'insert' AND NEW._hash IS NULL AND _garner_newest IS NOT NULL THEN SET NEW._op = 'update'; END IF;

END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_5_2791897195501522644_1 AFTER INSERT ON "people_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 5 FOR UPDATE;
IF _garner_edition <> 2791897195501522644 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
SELECT n._seq INTO _garner_newest FROM "people_history" n WHERE n."email" = NEW."email" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1 LOCK IN SHARE MODE;
IF _garner_newest = NEW._seq THEN
  IF NEW._op = 'delete' THEN DELETE FROM "people" WHERE "email" = NEW."email";
  ELSE INSERT INTO "people" ("email", "age", "_seq", "_op", "_valid_from", "_run", "_hash") VALUES (NEW."email", NEW."age", NEW."_seq", NEW."_op", NEW."_valid_from", NEW."_run", NEW."_hash") ON DUPLICATE KEY UPDATE "age" = NEW."age", "_seq" = NEW."_seq", "_op" = NEW."_op", "_valid_from" = NEW."_valid_from", "_run" = NEW."_run", "_hash" = NEW."_hash";
  END IF;
  UPDATE _garner_upkeep SET drifted = _garner_drifted WHERE id = 5;
END IF;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_5_2791897195501522644_2 BEFORE UPDATE ON "people_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 5 FOR UPDATE;
IF _garner_edition <> 2791897195501522644 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 5;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_5_2791897195501522644_3 BEFORE DELETE ON "people_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 5 FOR UPDATE;
IF _garner_edition <> 2791897195501522644 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 5;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `people_versions`;
/*!50001 DROP VIEW IF EXISTS `people_versions`*/;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `people_versions` AS SELECT
 NULL AS `email`,
 NULL AS `age`,
 NULL AS `_seq`,
 NULL AS `_op`,
 NULL AS `_valid_from`,
 NULL AS `_run`,
 NULL AS `_hash`,
 NULL AS `_valid_to` */;
SET character_set_client = @saved_cs_client;
DROP TABLE IF EXISTS `pim_albums`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `pim_albums` (
  `id` bigint(20) NOT NULL,
  `name` longtext DEFAULT NULL,
  `rating` decimal(65,30) DEFAULT NULL,
  `final` tinyint(1) DEFAULT NULL,
  `archived` tinyint(1) DEFAULT NULL,
  `_seq` bigint(20) NOT NULL,
  `_op` varchar(6) NOT NULL,
  `_valid_from` datetime(6) NOT NULL,
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `pim_albums` WRITE;
/*!40000 ALTER TABLE `pim_albums` DISABLE KEYS */;
INSERT INTO `pim_albums` VALUES
(1,'{\"de\":\"Nachtzug\",\"en\":\"Night Train\"}',4.500000000000000000000000000000,0,0,1,'insert','2027-01-02 18:37:14.140028',11,5618929806894636987),
(2,'{\"de\":\"Ebbe\"}',3.000000000000000000000000000000,0,0,2,'insert','2027-01-02 18:37:14.140028',11,2396972920687172991),
(3,'{\"en\":\"Paper Boats\"}',5.000000000000000000000000000000,0,0,3,'insert','2027-01-02 18:37:14.140028',11,-5376490845985551834);
/*!40000 ALTER TABLE `pim_albums` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_10_1639105638458347602_4 BEFORE INSERT ON "pim_albums" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 10 FOR UPDATE;
IF _garner_edition <> 1639105638458347602 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 10;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_10_1639105638458347602_5 BEFORE UPDATE ON "pim_albums" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 10 FOR UPDATE;
IF _garner_edition <> 1639105638458347602 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 10;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_10_1639105638458347602_6 BEFORE DELETE ON "pim_albums" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 10 FOR UPDATE;
IF _garner_edition <> 1639105638458347602 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 10;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `pim_albums_history`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `pim_albums_history` (
  `id` bigint(20) NOT NULL,
  `name` longtext DEFAULT NULL,
  `rating` decimal(65,30) DEFAULT NULL,
  `final` tinyint(1) DEFAULT NULL,
  `archived` tinyint(1) DEFAULT NULL,
  `_seq` bigint(20) NOT NULL AUTO_INCREMENT,
  `_op` varchar(6) NOT NULL DEFAULT 'insert',
  `_valid_from` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`_seq`),
  KEY `_garner_10_versions` (`id`,`_valid_from`,`_seq`)
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `pim_albums_history` WRITE;
/*!40000 ALTER TABLE `pim_albums_history` DISABLE KEYS */;
INSERT INTO `pim_albums_history` VALUES
(1,'{\"de\":\"Nachtzug\",\"en\":\"Night Train\"}',4.500000000000000000000000000000,0,0,1,'insert','2027-01-02 18:37:14.140028',11,5618929806894636987),
(2,'{\"de\":\"Ebbe\"}',3.000000000000000000000000000000,0,0,2,'insert','2027-01-02 18:37:14.140028',11,2396972920687172991),
(3,'{\"en\":\"Paper Boats\"}',5.000000000000000000000000000000,0,0,3,'insert','2027-01-02 18:37:14.140028',11,-5376490845985551834);
/*!40000 ALTER TABLE `pim_albums_history` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_10_1639105638458347602_0 BEFORE INSERT ON "pim_albums_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 10 FOR UPDATE;
IF _garner_edition <> 1639105638458347602 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
IF NEW._op NOT IN ('insert', 'update', 'delete') THEN
  SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = '_op must be insert, update or delete';
END IF;
SELECT max(c._seq) INTO _garner_newest FROM "pim_albums" c WHERE c."id" = NEW."id" LOCK IN SHARE MODE;
IF NEW._op = 'insert' AND NEW._hash IS NULL AND _garner_newest IS NOT NULL THEN SET NEW._op = 'update'; END IF;

END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_10_1639105638458347602_1 AFTER INSERT ON "pim_albums_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 10 FOR UPDATE;
IF _garner_edition <> 1639105638458347602 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
SELECT n._seq INTO _garner_newest FROM "pim_albums_history" n WHERE n."id" = NEW."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1 LOCK IN SHARE MODE;
IF _garner_newest = NEW._seq THEN
  IF NEW._op = 'delete' THEN DELETE FROM "pim_albums" WHERE "id" = NEW."id";
  ELSE INSERT INTO "pim_albums" ("id", "name", "rating", "final", "archived", "_seq", "_op", "_valid_from", "_run", "_hash") VALUES (NEW."id", NEW."name", NEW."rating", NEW."final", NEW."archived", NEW."_seq", NEW."_op", NEW."_valid_from", NEW."_run", NEW."_hash") ON DUPLICATE KEY UPDATE "name" = NEW."name", "rating" = NEW."rating", "final" = NEW."final", "archived" = NEW."archived", "_seq" = NEW."_seq", "_op" = NEW."_op", "_valid_from" = NEW."_valid_from", "_run" = NEW."_run", "_hash" = NEW."_hash";
  END IF;
  UPDATE _garner_upkeep SET drifted = _garner_drifted WHERE id = 10;
END IF;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_10_1639105638458347602_2 BEFORE UPDATE ON "pim_albums_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 10 FOR UPDATE;
IF _garner_edition <> 1639105638458347602 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 10;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_10_1639105638458347602_3 BEFORE DELETE ON "pim_albums_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 10 FOR UPDATE;
IF _garner_edition <> 1639105638458347602 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 10;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `pim_albums_versions`;
/*!50001 DROP VIEW IF EXISTS `pim_albums_versions`*/;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `pim_albums_versions` AS SELECT
 NULL AS `id`,
 NULL AS `name`,
 NULL AS `rating`,
 NULL AS `final`,
 NULL AS `archived`,
 NULL AS `_seq`,
 NULL AS `_op`,
 NULL AS `_valid_from`,
 NULL AS `_run`,
 NULL AS `_hash`,
 NULL AS `_valid_to` */;
SET character_set_client = @saved_cs_client;
DROP TABLE IF EXISTS `pim_songs`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `pim_songs` (
  `id` bigint(20) NOT NULL,
  `title` longtext DEFAULT NULL,
  `duration` bigint(20) DEFAULT NULL,
  `final` tinyint(1) DEFAULT NULL,
  `archived` tinyint(1) DEFAULT NULL,
  `_seq` bigint(20) NOT NULL,
  `_op` varchar(6) NOT NULL,
  `_valid_from` datetime(6) NOT NULL,
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `pim_songs` WRITE;
/*!40000 ALTER TABLE `pim_songs` DISABLE KEYS */;
INSERT INTO `pim_songs` VALUES
(1,'Departure',214,0,0,1,'insert','2027-01-02 18:37:14.140028',11,-8007041431811531962),
(2,'Sleeper Car',187,0,0,2,'insert','2027-01-02 18:37:14.140028',11,1115643205081060580),
(3,'Low Water',240,0,0,3,'insert','2027-01-02 18:37:14.140028',11,2257560108441040958),
(4,'Fold',158,0,0,4,'insert','2027-01-02 18:37:14.140028',11,-8191751014590456933),
(5,'Sketch',95,0,0,5,'insert','2027-01-02 18:37:14.140028',11,5903442701476574467);
/*!40000 ALTER TABLE `pim_songs` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_9_1231874136231434167_4 BEFORE INSERT ON "pim_songs" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 9 FOR UPDATE;
IF _garner_edition <> 1231874136231434167 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 9;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_9_1231874136231434167_5 BEFORE UPDATE ON "pim_songs" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 9 FOR UPDATE;
IF _garner_edition <> 1231874136231434167 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 9;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_9_1231874136231434167_6 BEFORE DELETE ON "pim_songs" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 9 FOR UPDATE;
IF _garner_edition <> 1231874136231434167 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 9;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `pim_songs_album`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `pim_songs_album` (
  `from_id` bigint(20) NOT NULL,
  `to_id` bigint(20) NOT NULL,
  `position` bigint(20) DEFAULT NULL,
  `_seq` bigint(20) NOT NULL,
  `_op` varchar(6) NOT NULL,
  `_valid_from` datetime(6) NOT NULL,
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`from_id`,`to_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `pim_songs_album` WRITE;
/*!40000 ALTER TABLE `pim_songs_album` DISABLE KEYS */;
INSERT INTO `pim_songs_album` VALUES
(1,1,1,1,'insert','2027-01-02 18:37:14.140028',11,2668486910668689755),
(2,1,1,2,'insert','2027-01-02 18:37:14.140028',11,-1274547619880222847),
(3,2,1,3,'insert','2027-01-02 18:37:14.140028',11,6330418580911758244),
(4,3,1,4,'insert','2027-01-02 18:37:14.140028',11,1896094539571081052);
/*!40000 ALTER TABLE `pim_songs_album` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_11_4736156835266842857_4 BEFORE INSERT ON "pim_songs_album" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 11 FOR UPDATE;
IF _garner_edition <> 4736156835266842857 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 11;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_11_4736156835266842857_5 BEFORE UPDATE ON "pim_songs_album" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 11 FOR UPDATE;
IF _garner_edition <> 4736156835266842857 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 11;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_11_4736156835266842857_6 BEFORE DELETE ON "pim_songs_album" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 11 FOR UPDATE;
IF _garner_edition <> 4736156835266842857 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 11;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `pim_songs_album_history`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `pim_songs_album_history` (
  `from_id` bigint(20) NOT NULL,
  `to_id` bigint(20) NOT NULL,
  `position` bigint(20) DEFAULT NULL,
  `_seq` bigint(20) NOT NULL AUTO_INCREMENT,
  `_op` varchar(6) NOT NULL DEFAULT 'insert',
  `_valid_from` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`_seq`),
  KEY `_garner_11_versions` (`from_id`,`to_id`,`_valid_from`,`_seq`)
) ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `pim_songs_album_history` WRITE;
/*!40000 ALTER TABLE `pim_songs_album_history` DISABLE KEYS */;
INSERT INTO `pim_songs_album_history` VALUES
(1,1,1,1,'insert','2027-01-02 18:37:14.140028',11,2668486910668689755),
(2,1,1,2,'insert','2027-01-02 18:37:14.140028',11,-1274547619880222847),
(3,2,1,3,'insert','2027-01-02 18:37:14.140028',11,6330418580911758244),
(4,3,1,4,'insert','2027-01-02 18:37:14.140028',11,1896094539571081052);
/*!40000 ALTER TABLE `pim_songs_album_history` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_11_4736156835266842857_0 BEFORE INSERT ON "pim_songs_album_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 11 FOR UPDATE;
IF _garner_edition <> 4736156835266842857 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
IF NEW._op NOT IN ('insert', 'update', 'delete') THEN
  SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = '_op must be insert, update or delete';
END IF;
SELECT max(c._seq) INTO _garner_newest FROM "pim_songs_album" c WHERE c."from_id" = NEW."from_id" AND c."to_id" = NEW."to_id" LOCK IN SHARE MODE;
IF NEW._op = 'insert' AND NEW._hash IS NULL AND _garner_newest IS NOT NULL THEN SET NEW._op = 'update'; END IF;

END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_11_4736156835266842857_1 AFTER INSERT ON "pim_songs_album_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 11 FOR UPDATE;
IF _garner_edition <> 4736156835266842857 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
SELECT n._seq INTO _garner_newest FROM "pim_songs_album_history" n WHERE n."from_id" = NEW."from_id" AND n."to_id" = NEW."to_id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1 LOCK IN SHARE MODE;
IF _garner_newest = NEW._seq THEN
  IF NEW._op = 'delete' THEN DELETE FROM "pim_songs_album" WHERE "from_id" = NEW."from_id" AND "to_id" = NEW."to_id";
  ELSE INSERT INTO "pim_songs_album" ("from_id", "to_id", "position", "_seq", "_op", "_valid_from", "_run", "_hash") VALUES (NEW."from_id", NEW."to_id", NEW."position", NEW."_seq", NEW."_op", NEW."_valid_from", NEW."_run", NEW."_hash") ON DUPLICATE KEY UPDATE "position" = NEW."position", "_seq" = NEW."_seq", "_op" = NEW."_op", "_valid_from" = NEW."_valid_from", "_run" = NEW."_run", "_hash" = NEW."_hash";
  END IF;
  UPDATE _garner_upkeep SET drifted = _garner_drifted WHERE id = 11;
END IF;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_11_4736156835266842857_2 BEFORE UPDATE ON "pim_songs_album_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 11 FOR UPDATE;
IF _garner_edition <> 4736156835266842857 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 11;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_11_4736156835266842857_3 BEFORE DELETE ON "pim_songs_album_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 11 FOR UPDATE;
IF _garner_edition <> 4736156835266842857 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 11;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `pim_songs_album_versions`;
/*!50001 DROP VIEW IF EXISTS `pim_songs_album_versions`*/;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `pim_songs_album_versions` AS SELECT
 NULL AS `from_id`,
 NULL AS `to_id`,
 NULL AS `position`,
 NULL AS `_seq`,
 NULL AS `_op`,
 NULL AS `_valid_from`,
 NULL AS `_run`,
 NULL AS `_hash`,
 NULL AS `_valid_to` */;
SET character_set_client = @saved_cs_client;
DROP TABLE IF EXISTS `pim_songs_history`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `pim_songs_history` (
  `id` bigint(20) NOT NULL,
  `title` longtext DEFAULT NULL,
  `duration` bigint(20) DEFAULT NULL,
  `final` tinyint(1) DEFAULT NULL,
  `archived` tinyint(1) DEFAULT NULL,
  `_seq` bigint(20) NOT NULL AUTO_INCREMENT,
  `_op` varchar(6) NOT NULL DEFAULT 'insert',
  `_valid_from` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`_seq`),
  KEY `_garner_9_versions` (`id`,`_valid_from`,`_seq`)
) ENGINE=InnoDB AUTO_INCREMENT=6 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `pim_songs_history` WRITE;
/*!40000 ALTER TABLE `pim_songs_history` DISABLE KEYS */;
INSERT INTO `pim_songs_history` VALUES
(1,'Departure',214,0,0,1,'insert','2027-01-02 18:37:14.140028',11,-8007041431811531962),
(2,'Sleeper Car',187,0,0,2,'insert','2027-01-02 18:37:14.140028',11,1115643205081060580),
(3,'Low Water',240,0,0,3,'insert','2027-01-02 18:37:14.140028',11,2257560108441040958),
(4,'Fold',158,0,0,4,'insert','2027-01-02 18:37:14.140028',11,-8191751014590456933),
(5,'Sketch',95,0,0,5,'insert','2027-01-02 18:37:14.140028',11,5903442701476574467);
/*!40000 ALTER TABLE `pim_songs_history` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_9_1231874136231434167_0 BEFORE INSERT ON "pim_songs_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 9 FOR UPDATE;
IF _garner_edition <> 1231874136231434167 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
IF NEW._op NOT IN ('insert', 'update', 'delete') THEN
  SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = '_op must be insert, update or delete';
END IF;
SELECT max(c._seq) INTO _garner_newest FROM "pim_songs" c WHERE c."id" = NEW."id" LOCK IN SHARE MODE;
IF NEW._op = 'insert' AND NEW._hash IS NULL AND _garner_newest IS NOT NULL THEN SET NEW._op = 'update'; END IF;

END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_9_1231874136231434167_1 AFTER INSERT ON "pim_songs_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 9 FOR UPDATE;
IF _garner_edition <> 1231874136231434167 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
SELECT n._seq INTO _garner_newest FROM "pim_songs_history" n WHERE n."id" = NEW."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1 LOCK IN SHARE MODE;
IF _garner_newest = NEW._seq THEN
  IF NEW._op = 'delete' THEN DELETE FROM "pim_songs" WHERE "id" = NEW."id";
  ELSE INSERT INTO "pim_songs" ("id", "title", "duration", "final", "archived", "_seq", "_op", "_valid_from", "_run", "_hash") VALUES (NEW."id", NEW."title", NEW."duration", NEW."final", NEW."archived", NEW."_seq", NEW."_op", NEW."_valid_from", NEW."_run", NEW."_hash") ON DUPLICATE KEY UPDATE "title" = NEW."title", "duration" = NEW."duration", "final" = NEW."final", "archived" = NEW."archived", "_seq" = NEW."_seq", "_op" = NEW."_op", "_valid_from" = NEW."_valid_from", "_run" = NEW."_run", "_hash" = NEW."_hash";
  END IF;
  UPDATE _garner_upkeep SET drifted = _garner_drifted WHERE id = 9;
END IF;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_9_1231874136231434167_2 BEFORE UPDATE ON "pim_songs_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 9 FOR UPDATE;
IF _garner_edition <> 1231874136231434167 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 9;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_9_1231874136231434167_3 BEFORE DELETE ON "pim_songs_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 9 FOR UPDATE;
IF _garner_edition <> 1231874136231434167 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 9;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `pim_songs_versions`;
/*!50001 DROP VIEW IF EXISTS `pim_songs_versions`*/;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `pim_songs_versions` AS SELECT
 NULL AS `id`,
 NULL AS `title`,
 NULL AS `duration`,
 NULL AS `final`,
 NULL AS `archived`,
 NULL AS `_seq`,
 NULL AS `_op`,
 NULL AS `_valid_from`,
 NULL AS `_run`,
 NULL AS `_hash`,
 NULL AS `_valid_to` */;
SET character_set_client = @saved_cs_client;
DROP TABLE IF EXISTS `rents`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `rents` (
  `id` bigint(20) NOT NULL,
  `rent` bigint(20) DEFAULT NULL,
  `_seq` bigint(20) NOT NULL,
  `_op` varchar(6) NOT NULL,
  `_valid_from` datetime(6) NOT NULL,
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `rents` WRITE;
/*!40000 ALTER TABLE `rents` DISABLE KEYS */;
INSERT INTO `rents` VALUES
(1,900,1,'insert','2024-01-01 00:00:00.000000',13,7415357718742523827),
(2,750,2,'insert','2024-01-01 00:00:00.000000',13,-8364232898933017183);
/*!40000 ALTER TABLE `rents` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_14_2535335731963372372_4 BEFORE INSERT ON "rents" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 14 FOR UPDATE;
IF _garner_edition <> 2535335731963372372 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 14;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_14_2535335731963372372_5 BEFORE UPDATE ON "rents" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 14 FOR UPDATE;
IF _garner_edition <> 2535335731963372372 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 14;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_14_2535335731963372372_6 BEFORE DELETE ON "rents" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 14 FOR UPDATE;
IF _garner_edition <> 2535335731963372372 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 14;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `rents_history`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `rents_history` (
  `id` bigint(20) NOT NULL,
  `rent` bigint(20) DEFAULT NULL,
  `_seq` bigint(20) NOT NULL AUTO_INCREMENT,
  `_op` varchar(6) NOT NULL DEFAULT 'insert',
  `_valid_from` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`_seq`),
  KEY `_garner_14_versions` (`id`,`_valid_from`,`_seq`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `rents_history` WRITE;
/*!40000 ALTER TABLE `rents_history` DISABLE KEYS */;
INSERT INTO `rents_history` VALUES
(1,900,1,'insert','2024-01-01 00:00:00.000000',13,7415357718742523827),
(2,750,2,'insert','2024-01-01 00:00:00.000000',13,-8364232898933017183);
/*!40000 ALTER TABLE `rents_history` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_14_2535335731963372372_0 BEFORE INSERT ON "rents_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 14 FOR UPDATE;
IF _garner_edition <> 2535335731963372372 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
IF NEW._op NOT IN ('insert', 'update', 'delete') THEN
  SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = '_op must be insert, update or delete';
END IF;
SELECT max(c._seq) INTO _garner_newest FROM "rents" c WHERE c."id" = NEW."id" LOCK IN SHARE MODE;
IF NEW._op = 'insert' AND NEW._hash IS NULL AND _garner_newest IS NOT NULL THEN SET NEW._op = 'update'; END IF;

END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_14_2535335731963372372_1 AFTER INSERT ON "rents_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 14 FOR UPDATE;
IF _garner_edition <> 2535335731963372372 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
SELECT n._seq INTO _garner_newest FROM "rents_history" n WHERE n."id" = NEW."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1 LOCK IN SHARE MODE;
IF _garner_newest = NEW._seq THEN
  IF NEW._op = 'delete' THEN DELETE FROM "rents" WHERE "id" = NEW."id";
  ELSE INSERT INTO "rents" ("id", "rent", "_seq", "_op", "_valid_from", "_run", "_hash") VALUES (NEW."id", NEW."rent", NEW."_seq", NEW."_op", NEW."_valid_from", NEW."_run", NEW."_hash") ON DUPLICATE KEY UPDATE "rent" = NEW."rent", "_seq" = NEW."_seq", "_op" = NEW."_op", "_valid_from" = NEW."_valid_from", "_run" = NEW."_run", "_hash" = NEW."_hash";
  END IF;
  UPDATE _garner_upkeep SET drifted = _garner_drifted WHERE id = 14;
END IF;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_14_2535335731963372372_2 BEFORE UPDATE ON "rents_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 14 FOR UPDATE;
IF _garner_edition <> 2535335731963372372 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 14;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_14_2535335731963372372_3 BEFORE DELETE ON "rents_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 14 FOR UPDATE;
IF _garner_edition <> 2535335731963372372 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 14;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `rents_versions`;
/*!50001 DROP VIEW IF EXISTS `rents_versions`*/;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `rents_versions` AS SELECT
 NULL AS `id`,
 NULL AS `rent`,
 NULL AS `_seq`,
 NULL AS `_op`,
 NULL AS `_valid_from`,
 NULL AS `_run`,
 NULL AS `_hash`,
 NULL AS `_valid_to` */;
SET character_set_client = @saved_cs_client;
DROP TABLE IF EXISTS `sample`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `sample` (
  `uuid` varchar(764) NOT NULL,
  `ul` bigint(20) DEFAULT NULL,
  `name` longtext DEFAULT NULL,
  `message_time` datetime(6) DEFAULT NULL,
  `message_parent_type` longtext DEFAULT NULL,
  `message_parent_id` longtext DEFAULT NULL,
  `message_position` longtext DEFAULT NULL,
  `_given` longtext DEFAULT NULL,
  `_seq` bigint(20) NOT NULL,
  `_op` varchar(6) NOT NULL,
  `_valid_from` datetime(6) NOT NULL,
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`uuid`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `sample` WRITE;
/*!40000 ALTER TABLE `sample` DISABLE KEYS */;
INSERT INTO `sample` VALUES
('s1',20,'first','2024-02-02 00:00:00.000000',NULL,NULL,NULL,'11010000',2,'update','2024-02-02 00:00:00.000000',12,-5726625173103281577),
('s2',5,NULL,'2024-02-03 00:00:00.000000','tube','t1','A1','11011110',3,'insert','2024-02-03 00:00:00.000000',12,281515938184068349);
/*!40000 ALTER TABLE `sample` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_12_1770282387116290123_4 BEFORE INSERT ON "sample" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 12 FOR UPDATE;
IF _garner_edition <> 1770282387116290123 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 12;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_12_1770282387116290123_5 BEFORE UPDATE ON "sample" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 12 FOR UPDATE;
IF _garner_edition <> 1770282387116290123 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 12;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_12_1770282387116290123_6 BEFORE DELETE ON "sample" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 12 FOR UPDATE;
IF _garner_edition <> 1770282387116290123 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 12;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `sample_history`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `sample_history` (
  `uuid` varchar(764) NOT NULL,
  `ul` bigint(20) DEFAULT NULL,
  `name` longtext DEFAULT NULL,
  `message_time` datetime(6) DEFAULT NULL,
  `message_parent_type` longtext DEFAULT NULL,
  `message_parent_id` longtext DEFAULT NULL,
  `message_position` longtext DEFAULT NULL,
  `_given` longtext DEFAULT NULL,
  `_seq` bigint(20) NOT NULL AUTO_INCREMENT,
  `_op` varchar(6) NOT NULL DEFAULT 'insert',
  `_valid_from` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`_seq`),
  KEY `_garner_12_versions` (`uuid`,`_valid_from`,`_seq`)
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `sample_history` WRITE;
/*!40000 ALTER TABLE `sample_history` DISABLE KEYS */;
INSERT INTO `sample_history` VALUES
('s1',10,'first','2024-02-01 00:00:00.000000',NULL,NULL,NULL,'11110000',1,'insert','2024-02-01 00:00:00.000000',12,2201865561289653529),
('s1',20,'first','2024-02-02 00:00:00.000000',NULL,NULL,NULL,'11010000',2,'update','2024-02-02 00:00:00.000000',12,-5726625173103281577),
('s2',5,NULL,'2024-02-03 00:00:00.000000','tube','t1','A1','11011110',3,'insert','2024-02-03 00:00:00.000000',12,281515938184068349);
/*!40000 ALTER TABLE `sample_history` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_12_1770282387116290123_0 BEFORE INSERT ON "sample_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 12 FOR UPDATE;
IF _garner_edition <> 1770282387116290123 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
IF NEW._op NOT IN ('insert', 'update', 'delete') THEN
  SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = '_op must be insert, update or delete';
END IF;
SELECT max(c._seq) INTO _garner_newest FROM "sample" c WHERE c."uuid" = NEW."uuid" LOCK IN SHARE MODE;
IF NEW._op = 'insert' AND NEW._hash IS NULL AND _garner_newest IS NOT NULL THEN SET NEW._op = 'update'; END IF;

END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_12_1770282387116290123_1 AFTER INSERT ON "sample_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 12 FOR UPDATE;
IF _garner_edition <> 1770282387116290123 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
SELECT n._seq INTO _garner_newest FROM "sample_history" n WHERE n."uuid" = NEW."uuid" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1 LOCK IN SHARE MODE;
IF _garner_newest = NEW._seq THEN
  IF NEW._op = 'delete' THEN DELETE FROM "sample" WHERE "uuid" = NEW."uuid";
  ELSE INSERT INTO "sample" ("uuid", "ul", "name", "message_time", "message_parent_type", "message_parent_id", "message_position", "_given", "_seq", "_op", "_valid_from", "_run", "_hash") VALUES (NEW."uuid", NEW."ul", NEW."name", NEW."message_time", NEW."message_parent_type", NEW."message_parent_id", NEW."message_position", NEW."_given", NEW."_seq", NEW."_op", NEW."_valid_from", NEW."_run", NEW."_hash") ON DUPLICATE KEY UPDATE "ul" = NEW."ul", "name" = NEW."name", "message_time" = NEW."message_time", "message_parent_type" = NEW."message_parent_type", "message_parent_id" = NEW."message_parent_id", "message_position" = NEW."message_position", "_given" = NEW."_given", "_seq" = NEW."_seq", "_op" = NEW."_op", "_valid_from" = NEW."_valid_from", "_run" = NEW."_run", "_hash" = NEW."_hash";
  END IF;
  UPDATE _garner_upkeep SET drifted = _garner_drifted WHERE id = 12;
END IF;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_12_1770282387116290123_2 BEFORE UPDATE ON "sample_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 12 FOR UPDATE;
IF _garner_edition <> 1770282387116290123 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 12;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_12_1770282387116290123_3 BEFORE DELETE ON "sample_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 12 FOR UPDATE;
IF _garner_edition <> 1770282387116290123 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 12;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `sample_versions`;
/*!50001 DROP VIEW IF EXISTS `sample_versions`*/;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `sample_versions` AS SELECT
 NULL AS `uuid`,
 NULL AS `ul`,
 NULL AS `name`,
 NULL AS `message_time`,
 NULL AS `message_parent_type`,
 NULL AS `message_parent_id`,
 NULL AS `message_position`,
 NULL AS `_given`,
 NULL AS `_seq`,
 NULL AS `_op`,
 NULL AS `_valid_from`,
 NULL AS `_run`,
 NULL AS `_hash`,
 NULL AS `_valid_to` */;
SET character_set_client = @saved_cs_client;
DROP TABLE IF EXISTS `stock_staff`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `stock_staff` (
  `site` varchar(762) NOT NULL,
  `sku` bigint(20) NOT NULL,
  `note` longtext DEFAULT NULL,
  `edited_by` longtext DEFAULT NULL,
  `_seq` bigint(20) NOT NULL,
  `_op` varchar(6) NOT NULL,
  `_valid_from` datetime(6) NOT NULL,
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`site`,`sku`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `stock_staff` WRITE;
/*!40000 ALTER TABLE `stock_staff` DISABLE KEYS */;
INSERT INTO `stock_staff` VALUES
('a ',1,'007','desk',1,'insert','2027-01-02 18:37:16.043510',14,8276345183477643629);
/*!40000 ALTER TABLE `stock_staff` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_15_4285352751542025145_4 BEFORE INSERT ON "stock_staff" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 15 FOR UPDATE;
IF _garner_edition <> 4285352751542025145 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 15;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_15_4285352751542025145_5 BEFORE UPDATE ON "stock_staff" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 15 FOR UPDATE;
IF _garner_edition <> 4285352751542025145 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 15;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_15_4285352751542025145_6 BEFORE DELETE ON "stock_staff" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 15 FOR UPDATE;
IF _garner_edition <> 4285352751542025145 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 15;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `stock_staff_history`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `stock_staff_history` (
  `site` varchar(762) NOT NULL,
  `sku` bigint(20) NOT NULL,
  `note` longtext DEFAULT NULL,
  `edited_by` longtext DEFAULT NULL,
  `_seq` bigint(20) NOT NULL AUTO_INCREMENT,
  `_op` varchar(6) NOT NULL DEFAULT 'insert',
  `_valid_from` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`_seq`),
  KEY `_garner_15_versions` (`site`,`sku`,`_valid_from`,`_seq`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `stock_staff_history` WRITE;
/*!40000 ALTER TABLE `stock_staff_history` DISABLE KEYS */;
INSERT INTO `stock_staff_history` VALUES
('a ',1,'007','desk',1,'insert','2027-01-02 18:37:16.043510',14,8276345183477643629);
/*!40000 ALTER TABLE `stock_staff_history` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_15_4285352751542025145_0 BEFORE INSERT ON "stock_staff_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 15 FOR UPDATE;
IF _garner_edition <> 4285352751542025145 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
IF NEW._op NOT IN ('insert', 'update', 'delete') THEN
  SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = '_op must be insert, update or delete';
END IF;
SELECT max(c._seq) INTO _garner_newest FROM "stock_staff" c WHERE c."site" = NEW."site" AND c."sku" = NEW."sku" LOCK IN SHARE MODE;
IF NEW._op = 'insert' AND NEW._hash IS NULL AND _garner_newest IS NOT NULL THEN SET NEW._op = 'update'; END IF;

END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_15_4285352751542025145_1 AFTER INSERT ON "stock_staff_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 15 FOR UPDATE;
IF _garner_edition <> 4285352751542025145 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
SELECT n._seq INTO _garner_newest FROM "stock_staff_history" n WHERE n."site" = NEW."site" AND n."sku" = NEW."sku" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1 LOCK IN SHARE MODE;
IF _garner_newest = NEW._seq THEN
  IF NEW._op = 'delete' THEN DELETE FROM "stock_staff" WHERE "site" = NEW."site" AND "sku" = NEW."sku";
  ELSE INSERT INTO "stock_staff" ("site", "sku", "note", "edited_by", "_seq", "_op", "_valid_from", "_run", "_hash") VALUES (NEW."site", NEW."sku", NEW."note", NEW."edited_by", NEW."_seq", NEW."_op", NEW."_valid_from", NEW."_run", NEW."_hash") ON DUPLICATE KEY UPDATE "note" = NEW."note", "edited_by" = NEW."edited_by", "_seq" = NEW."_seq", "_op" = NEW."_op", "_valid_from" = NEW."_valid_from", "_run" = NEW."_run", "_hash" = NEW."_hash";
  END IF;
  UPDATE _garner_upkeep SET drifted = _garner_drifted WHERE id = 15;
END IF;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_15_4285352751542025145_2 BEFORE UPDATE ON "stock_staff_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 15 FOR UPDATE;
IF _garner_edition <> 4285352751542025145 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 15;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_15_4285352751542025145_3 BEFORE DELETE ON "stock_staff_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 15 FOR UPDATE;
IF _garner_edition <> 4285352751542025145 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 15;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `stock_staff_versions`;
/*!50001 DROP VIEW IF EXISTS `stock_staff_versions`*/;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `stock_staff_versions` AS SELECT
 NULL AS `site`,
 NULL AS `sku`,
 NULL AS `note`,
 NULL AS `edited_by`,
 NULL AS `_seq`,
 NULL AS `_op`,
 NULL AS `_valid_from`,
 NULL AS `_run`,
 NULL AS `_hash`,
 NULL AS `_valid_to` */;
SET character_set_client = @saved_cs_client;
DROP TABLE IF EXISTS `stock_versions`;
/*!50001 DROP VIEW IF EXISTS `stock_versions`*/;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `stock_versions` AS SELECT
 NULL AS `site`,
 NULL AS `sku`,
 NULL AS `qty`,
 NULL AS `bin`,
 NULL AS `_seq`,
 NULL AS `_op`,
 NULL AS `_valid_from`,
 NULL AS `_run`,
 NULL AS `_hash`,
 NULL AS `_valid_to` */;
SET character_set_client = @saved_cs_client;
DROP TABLE IF EXISTS `tube`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `tube` (
  `uuid` varchar(764) NOT NULL,
  `wells` longtext DEFAULT NULL,
  `message_time` datetime(6) DEFAULT NULL,
  `_given` longtext DEFAULT NULL,
  `_seq` bigint(20) NOT NULL,
  `_op` varchar(6) NOT NULL,
  `_valid_from` datetime(6) NOT NULL,
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`uuid`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `tube` WRITE;
/*!40000 ALTER TABLE `tube` DISABLE KEYS */;
INSERT INTO `tube` VALUES
('t1','{\"A1\":[{\"sample\":{\"uuid\":\"s2\"}}]}','2024-02-03 00:00:00.000000','1110',1,'insert','2024-02-03 00:00:00.000000',12,5343833493588530911);
/*!40000 ALTER TABLE `tube` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_13_1568203365601900408_4 BEFORE INSERT ON "tube" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 13 FOR UPDATE;
IF _garner_edition <> 1568203365601900408 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 13;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_13_1568203365601900408_5 BEFORE UPDATE ON "tube" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 13 FOR UPDATE;
IF _garner_edition <> 1568203365601900408 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 13;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_13_1568203365601900408_6 BEFORE DELETE ON "tube" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 13 FOR UPDATE;
IF _garner_edition <> 1568203365601900408 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 13;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `tube_history`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `tube_history` (
  `uuid` varchar(764) NOT NULL,
  `wells` longtext DEFAULT NULL,
  `message_time` datetime(6) DEFAULT NULL,
  `_given` longtext DEFAULT NULL,
  `_seq` bigint(20) NOT NULL AUTO_INCREMENT,
  `_op` varchar(6) NOT NULL DEFAULT 'insert',
  `_valid_from` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`_seq`),
  KEY `_garner_13_versions` (`uuid`,`_valid_from`,`_seq`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `tube_history` WRITE;
/*!40000 ALTER TABLE `tube_history` DISABLE KEYS */;
INSERT INTO `tube_history` VALUES
('t1','{\"A1\":[{\"sample\":{\"uuid\":\"s2\"}}]}','2024-02-03 00:00:00.000000','1110',1,'insert','2024-02-03 00:00:00.000000',12,5343833493588530911);
/*!40000 ALTER TABLE `tube_history` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_13_1568203365601900408_0 BEFORE INSERT ON "tube_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 13 FOR UPDATE;
IF _garner_edition <> 1568203365601900408 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
IF NEW._op NOT IN ('insert', 'update', 'delete') THEN
  SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = '_op must be insert, update or delete';
END IF;
SELECT max(c._seq) INTO _garner_newest FROM "tube" c WHERE c."uuid" = NEW."uuid" LOCK IN SHARE MODE;
IF NEW._op = 'insert' AND NEW._hash IS NULL AND _garner_newest IS NOT NULL THEN SET NEW._op = 'update'; END IF;

END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_13_1568203365601900408_1 AFTER INSERT ON "tube_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 13 FOR UPDATE;
IF _garner_edition <> 1568203365601900408 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
SELECT n._seq INTO _garner_newest FROM "tube_history" n WHERE n."uuid" = NEW."uuid" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1 LOCK IN SHARE MODE;
IF _garner_newest = NEW._seq THEN
  IF NEW._op = 'delete' THEN DELETE FROM "tube" WHERE "uuid" = NEW."uuid";
  ELSE INSERT INTO "tube" ("uuid", "wells", "message_time", "_given", "_seq", "_op", "_valid_from", "_run", "_hash") VALUES (NEW."uuid", NEW."wells", NEW."message_time", NEW."_given", NEW."_seq", NEW."_op", NEW."_valid_from", NEW."_run", NEW."_hash") ON DUPLICATE KEY UPDATE "wells" = NEW."wells", "message_time" = NEW."message_time", "_given" = NEW."_given", "_seq" = NEW."_seq", "_op" = NEW."_op", "_valid_from" = NEW."_valid_from", "_run" = NEW."_run", "_hash" = NEW."_hash";
  END IF;
  UPDATE _garner_upkeep SET drifted = _garner_drifted WHERE id = 13;
END IF;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_13_1568203365601900408_2 BEFORE UPDATE ON "tube_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 13 FOR UPDATE;
IF _garner_edition <> 1568203365601900408 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 13;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_13_1568203365601900408_3 BEFORE DELETE ON "tube_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 13 FOR UPDATE;
IF _garner_edition <> 1568203365601900408 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 13;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `tube_versions`;
/*!50001 DROP VIEW IF EXISTS `tube_versions`*/;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `tube_versions` AS SELECT
 NULL AS `uuid`,
 NULL AS `wells`,
 NULL AS `message_time`,
 NULL AS `_given`,
 NULL AS `_seq`,
 NULL AS `_op`,
 NULL AS `_valid_from`,
 NULL AS `_run`,
 NULL AS `_hash`,
 NULL AS `_valid_to` */;
SET character_set_client = @saved_cs_client;
DROP TABLE IF EXISTS `types`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `types` (
  `id` bigint(20) NOT NULL,
  `flag` tinyint(1) DEFAULT NULL,
  `count` bigint(20) DEFAULT NULL,
  `price` decimal(65,30) DEFAULT NULL,
  `ratio` double DEFAULT NULL,
  `day` date DEFAULT NULL,
  `moment` datetime(6) DEFAULT NULL,
  `instant` datetime(6) DEFAULT NULL,
  `note` longtext DEFAULT NULL,
  `doc` longtext DEFAULT NULL,
  `raw` longblob DEFAULT NULL,
  `unused` longtext DEFAULT NULL,
  `code` longtext DEFAULT NULL,
  `_seq` bigint(20) NOT NULL,
  `_op` varchar(6) NOT NULL,
  `_valid_from` datetime(6) NOT NULL,
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `types` WRITE;
/*!40000 ALTER TABLE `types` DISABLE KEYS */;
INSERT INTO `types` VALUES
(1,1,9223372036854775807,2.500000000000000000000000000000,0.0000000015,'2024-03-28','2024-03-28 09:50:00.123456','2024-03-28 07:50:00.000000','Größe \"XL\" 🙂\nback\\slash, \'quote\'','{\"a\":[1,2.5,null],\"b\":\"ü\"}',0x00FF27,NULL,'10',1,'insert','2024-01-01 00:00:00.000000',1,2269519638982746565),
(2,0,-9223372036854775808,-0.001000000000000000000000000000,1.7976931348623157e308,'1900-02-01','9999-12-31 23:59:59.000000','1969-12-31 23:59:59.999999','007','[]','',NULL,'2.5',2,'insert','2024-01-01 00:00:00.000000',1,5384890312567914862),
(3,NULL,7,NULL,0.30000000000000004,NULL,NULL,NULL,'DEFINER=`a`@`b`',NULL,NULL,NULL,'A-3',4,'update','2024-02-01 00:00:00.000000',2,-3819137870998625959);
/*!40000 ALTER TABLE `types` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_1_7550603848590856809_4 BEFORE INSERT ON "types" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 1 FOR UPDATE;
IF _garner_edition <> 7550603848590856809 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 1;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_1_7550603848590856809_5 BEFORE UPDATE ON "types" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 1 FOR UPDATE;
IF _garner_edition <> 7550603848590856809 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 1;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_1_7550603848590856809_6 BEFORE DELETE ON "types" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 1 FOR UPDATE;
IF _garner_edition <> 7550603848590856809 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 1;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `types_history`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `types_history` (
  `id` bigint(20) NOT NULL,
  `flag` tinyint(1) DEFAULT NULL,
  `count` bigint(20) DEFAULT NULL,
  `price` decimal(65,30) DEFAULT NULL,
  `ratio` double DEFAULT NULL,
  `day` date DEFAULT NULL,
  `moment` datetime(6) DEFAULT NULL,
  `instant` datetime(6) DEFAULT NULL,
  `note` longtext DEFAULT NULL,
  `doc` longtext DEFAULT NULL,
  `raw` longblob DEFAULT NULL,
  `unused` longtext DEFAULT NULL,
  `code` longtext DEFAULT NULL,
  `_seq` bigint(20) NOT NULL AUTO_INCREMENT,
  `_op` varchar(6) NOT NULL DEFAULT 'insert',
  `_valid_from` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  `_run` bigint(20) DEFAULT NULL,
  `_hash` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`_seq`),
  KEY `_garner_1_versions` (`id`,`_valid_from`,`_seq`)
) ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `types_history` WRITE;
/*!40000 ALTER TABLE `types_history` DISABLE KEYS */;
INSERT INTO `types_history` VALUES
(1,1,9223372036854775807,2.500000000000000000000000000000,0.0000000015,'2024-03-28','2024-03-28 09:50:00.123456','2024-03-28 07:50:00.000000','Größe \"XL\" 🙂\nback\\slash, \'quote\'','{\"a\":[1,2.5,null],\"b\":\"ü\"}',0x00FF27,NULL,'10',1,'insert','2024-01-01 00:00:00.000000',1,2269519638982746565),
(2,0,-9223372036854775808,-0.001000000000000000000000000000,1.7976931348623157e308,'1900-02-01','9999-12-31 23:59:59.000000','1969-12-31 23:59:59.999999','007','[]','',NULL,'2.5',2,'insert','2024-01-01 00:00:00.000000',1,5384890312567914862),
(3,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,3,'insert','2024-01-01 00:00:00.000000',1,6173229619863820475),
(3,NULL,7,NULL,0.30000000000000004,NULL,NULL,NULL,'DEFINER=`a`@`b`',NULL,NULL,NULL,'A-3',4,'update','2024-02-01 00:00:00.000000',2,-3819137870998625959);
/*!40000 ALTER TABLE `types_history` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_1_7550603848590856809_0 BEFORE INSERT ON "types_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 1 FOR UPDATE;
IF _garner_edition <> 7550603848590856809 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
IF NEW._op NOT IN ('insert', 'update', 'delete') THEN
  SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = '_op must be insert, update or delete';
END IF;
SELECT max(c._seq) INTO _garner_newest FROM "types" c WHERE c."id" = NEW."id" LOCK IN SHARE MODE;
IF NEW._op = 'insert' AND NEW._hash IS NULL AND _garner_newest IS NOT NULL THEN SET NEW._op = 'update'; END IF;

END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_1_7550603848590856809_1 AFTER INSERT ON "types_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 1 FOR UPDATE;
IF _garner_edition <> 7550603848590856809 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
SELECT n._seq INTO _garner_newest FROM "types_history" n WHERE n."id" = NEW."id" ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1 LOCK IN SHARE MODE;
IF _garner_newest = NEW._seq THEN
  IF NEW._op = 'delete' THEN DELETE FROM "types" WHERE "id" = NEW."id";
  ELSE INSERT INTO "types" ("id", "flag", "count", "price", "ratio", "day", "moment", "instant", "note", "doc", "raw", "unused", "code", "_seq", "_op", "_valid_from", "_run", "_hash") VALUES (NEW."id", NEW."flag", NEW."count", NEW."price", NEW."ratio", NEW."day", NEW."moment", NEW."instant", NEW."note", NEW."doc", NEW."raw", NEW."unused", NEW."code", NEW."_seq", NEW."_op", NEW."_valid_from", NEW."_run", NEW."_hash") ON DUPLICATE KEY UPDATE "flag" = NEW."flag", "count" = NEW."count", "price" = NEW."price", "ratio" = NEW."ratio", "day" = NEW."day", "moment" = NEW."moment", "instant" = NEW."instant", "note" = NEW."note", "doc" = NEW."doc", "raw" = NEW."raw", "unused" = NEW."unused", "code" = NEW."code", "_seq" = NEW."_seq", "_op" = NEW."_op", "_valid_from" = NEW."_valid_from", "_run" = NEW."_run", "_hash" = NEW."_hash";
  END IF;
  UPDATE _garner_upkeep SET drifted = _garner_drifted WHERE id = 1;
END IF;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_1_7550603848590856809_2 BEFORE UPDATE ON "types_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 1 FOR UPDATE;
IF _garner_edition <> 7550603848590856809 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 1;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_nopad_bin */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'PIPES_AS_CONCAT,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER _garner_1_7550603848590856809_3 BEFORE DELETE ON "types_history" FOR EACH ROW IF @garner_writing IS NULL THEN BEGIN
DECLARE _garner_edition, _garner_drifted, _garner_newest BIGINT;
SELECT u.edition, u.drifted INTO _garner_edition, _garner_drifted FROM _garner_upkeep u WHERE u.id = 1 FOR UPDATE;
IF _garner_edition <> 7550603848590856809 THEN
  SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = 'garner is replacing this table; try again, or run any garner command to finish that';
END IF;
UPDATE _garner_upkeep SET drifted = TRUE WHERE id = 1;
END; END IF 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `types_versions`;
/*!50001 DROP VIEW IF EXISTS `types_versions`*/;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `types_versions` AS SELECT
 NULL AS `id`,
 NULL AS `flag`,
 NULL AS `count`,
 NULL AS `price`,
 NULL AS `ratio`,
 NULL AS `day`,
 NULL AS `moment`,
 NULL AS `instant`,
 NULL AS `note`,
 NULL AS `doc`,
 NULL AS `raw`,
 NULL AS `unused`,
 NULL AS `code`,
 NULL AS `_seq`,
 NULL AS `_op`,
 NULL AS `_valid_from`,
 NULL AS `_run`,
 NULL AS `_hash`,
 NULL AS `_valid_to` */;
SET character_set_client = @saved_cs_client;
/*!50001 DROP VIEW IF EXISTS `events_versions`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_nopad_bin */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013  SQL SECURITY DEFINER */
/*!50001 VIEW `events_versions` AS select `v`.`id` AS `id`,`v`.`at` AS `at`,`v`.`state` AS `state`,`v`.`owner` AS `owner`,`v`.`_given` AS `_given`,`v`.`_seq` AS `_seq`,`v`.`_op` AS `_op`,`v`.`_valid_from` AS `_valid_from`,`v`.`_run` AS `_run`,`v`.`_hash` AS `_hash`,`v`.`_valid_to` AS `_valid_to` from (select `h`.`id` AS `id`,`h`.`at` AS `at`,`h`.`state` AS `state`,`h`.`owner` AS `owner`,`h`.`_given` AS `_given`,`h`.`_seq` AS `_seq`,`h`.`_op` AS `_op`,`h`.`_valid_from` AS `_valid_from`,`h`.`_run` AS `_run`,`h`.`_hash` AS `_hash`,lead(`h`.`_valid_from`,1) over ( partition by `h`.`id` order by `h`.`_valid_from`,`h`.`_seq`) AS `_valid_to` from `events_history` `h`) `v` where `v`.`_op` <> 'delete' and (`v`.`_valid_to` is null or `v`.`_valid_to` <> `v`.`_valid_from`) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `notes_versions`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_nopad_bin */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013  SQL SECURITY DEFINER */
/*!50001 VIEW `notes_versions` AS select `v`.`who` AS `who`,`v`.`said` AS `said`,`v`.`_key` AS `_key`,`v`.`_seq` AS `_seq`,`v`.`_op` AS `_op`,`v`.`_valid_from` AS `_valid_from`,`v`.`_run` AS `_run`,`v`.`_hash` AS `_hash`,`v`.`_valid_to` AS `_valid_to` from (select `h`.`who` AS `who`,`h`.`said` AS `said`,`h`.`_key` AS `_key`,`h`.`_seq` AS `_seq`,`h`.`_op` AS `_op`,`h`.`_valid_from` AS `_valid_from`,`h`.`_run` AS `_run`,`h`.`_hash` AS `_hash`,lead(`h`.`_valid_from`,1) over ( partition by `h`.`_key` order by `h`.`_valid_from`,`h`.`_seq`) AS `_valid_to` from `notes_history` `h`) `v` where `v`.`_op` <> 'delete' and (`v`.`_valid_to` is null or `v`.`_valid_to` <> `v`.`_valid_from`) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `offers_versions`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_nopad_bin */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013  SQL SECURITY DEFINER */
/*!50001 VIEW `offers_versions` AS select `v`.`id` AS `id`,`v`.`rent` AS `rent`,`v`.`_seq` AS `_seq`,`v`.`_op` AS `_op`,`v`.`_valid_from` AS `_valid_from`,`v`.`_run` AS `_run`,`v`.`_hash` AS `_hash`,`v`.`_valid_to` AS `_valid_to` from (select `h`.`id` AS `id`,`h`.`rent` AS `rent`,`h`.`_seq` AS `_seq`,`h`.`_op` AS `_op`,`h`.`_valid_from` AS `_valid_from`,`h`.`_run` AS `_run`,`h`.`_hash` AS `_hash`,lead(`h`.`_valid_from`,1) over ( partition by `h`.`id` order by `h`.`_valid_from`,`h`.`_seq`) AS `_valid_to` from `offers_history` `h`) `v` where `v`.`_op` <> 'delete' and (`v`.`_valid_to` is null or `v`.`_valid_to` <> `v`.`_valid_from`) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `orders_versions`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_nopad_bin */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013  SQL SECURITY DEFINER */
/*!50001 VIEW `orders_versions` AS select `v`.`id` AS `id`,`v`.`total` AS `total`,`v`.`changed` AS `changed`,`v`.`_seq` AS `_seq`,`v`.`_op` AS `_op`,`v`.`_valid_from` AS `_valid_from`,`v`.`_run` AS `_run`,`v`.`_hash` AS `_hash`,`v`.`_valid_to` AS `_valid_to` from (select `h`.`id` AS `id`,`h`.`total` AS `total`,`h`.`changed` AS `changed`,`h`.`_seq` AS `_seq`,`h`.`_op` AS `_op`,`h`.`_valid_from` AS `_valid_from`,`h`.`_run` AS `_run`,`h`.`_hash` AS `_hash`,lead(`h`.`_valid_from`,1) over ( partition by `h`.`id` order by `h`.`_valid_from`,`h`.`_seq`) AS `_valid_to` from `orders_history` `h`) `v` where `v`.`_op` <> 'delete' and (`v`.`_valid_to` is null or `v`.`_valid_to` <> `v`.`_valid_from`) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `pages_versions`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_nopad_bin */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013  SQL SECURITY DEFINER */
/*!50001 VIEW `pages_versions` AS select `v`.`url` AS `url`,`v`.`hits` AS `hits`,`v`.`_seq` AS `_seq`,`v`.`_op` AS `_op`,`v`.`_valid_from` AS `_valid_from`,`v`.`_run` AS `_run`,`v`.`_hash` AS `_hash`,`v`.`_valid_to` AS `_valid_to` from (select `h`.`url` AS `url`,`h`.`hits` AS `hits`,`h`.`_seq` AS `_seq`,`h`.`_op` AS `_op`,`h`.`_valid_from` AS `_valid_from`,`h`.`_run` AS `_run`,`h`.`_hash` AS `_hash`,lead(`h`.`_valid_from`,1) over ( partition by `h`.`url`,sha2(`h`.`url`,256) order by `h`.`_valid_from`,`h`.`_seq`) AS `_valid_to` from `pages_history` `h`) `v` where `v`.`_op` <> 'delete' and (`v`.`_valid_to` is null or `v`.`_valid_to` <> `v`.`_valid_from`) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `people_versions`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_nopad_bin */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013  SQL SECURITY DEFINER */
/*!50001 VIEW `people_versions` AS select `v`.`email` AS `email`,`v`.`age` AS `age`,`v`.`_seq` AS `_seq`,`v`.`_op` AS `_op`,`v`.`_valid_from` AS `_valid_from`,`v`.`_run` AS `_run`,`v`.`_hash` AS `_hash`,`v`.`_valid_to` AS `_valid_to` from (select `h`.`email` AS `email`,`h`.`age` AS `age`,`h`.`_seq` AS `_seq`,`h`.`_op` AS `_op`,`h`.`_valid_from` AS `_valid_from`,`h`.`_run` AS `_run`,`h`.`_hash` AS `_hash`,lead(`h`.`_valid_from`,1) over ( partition by `h`.`email`,sha2(`h`.`email`,256) order by `h`.`_valid_from`,`h`.`_seq`) AS `_valid_to` from `people_history` `h`) `v` where `v`.`_op` <> 'delete' and (`v`.`_valid_to` is null or `v`.`_valid_to` <> `v`.`_valid_from`) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `pim_albums_versions`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_nopad_bin */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013  SQL SECURITY DEFINER */
/*!50001 VIEW `pim_albums_versions` AS select `v`.`id` AS `id`,`v`.`name` AS `name`,`v`.`rating` AS `rating`,`v`.`final` AS `final`,`v`.`archived` AS `archived`,`v`.`_seq` AS `_seq`,`v`.`_op` AS `_op`,`v`.`_valid_from` AS `_valid_from`,`v`.`_run` AS `_run`,`v`.`_hash` AS `_hash`,`v`.`_valid_to` AS `_valid_to` from (select `h`.`id` AS `id`,`h`.`name` AS `name`,`h`.`rating` AS `rating`,`h`.`final` AS `final`,`h`.`archived` AS `archived`,`h`.`_seq` AS `_seq`,`h`.`_op` AS `_op`,`h`.`_valid_from` AS `_valid_from`,`h`.`_run` AS `_run`,`h`.`_hash` AS `_hash`,lead(`h`.`_valid_from`,1) over ( partition by `h`.`id` order by `h`.`_valid_from`,`h`.`_seq`) AS `_valid_to` from `pim_albums_history` `h`) `v` where `v`.`_op` <> 'delete' and (`v`.`_valid_to` is null or `v`.`_valid_to` <> `v`.`_valid_from`) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `pim_songs_album_versions`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_nopad_bin */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013  SQL SECURITY DEFINER */
/*!50001 VIEW `pim_songs_album_versions` AS select `v`.`from_id` AS `from_id`,`v`.`to_id` AS `to_id`,`v`.`position` AS `position`,`v`.`_seq` AS `_seq`,`v`.`_op` AS `_op`,`v`.`_valid_from` AS `_valid_from`,`v`.`_run` AS `_run`,`v`.`_hash` AS `_hash`,`v`.`_valid_to` AS `_valid_to` from (select `h`.`from_id` AS `from_id`,`h`.`to_id` AS `to_id`,`h`.`position` AS `position`,`h`.`_seq` AS `_seq`,`h`.`_op` AS `_op`,`h`.`_valid_from` AS `_valid_from`,`h`.`_run` AS `_run`,`h`.`_hash` AS `_hash`,lead(`h`.`_valid_from`,1) over ( partition by `h`.`from_id`,`h`.`to_id` order by `h`.`_valid_from`,`h`.`_seq`) AS `_valid_to` from `pim_songs_album_history` `h`) `v` where `v`.`_op` <> 'delete' and (`v`.`_valid_to` is null or `v`.`_valid_to` <> `v`.`_valid_from`) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `pim_songs_versions`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_nopad_bin */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013  SQL SECURITY DEFINER */
/*!50001 VIEW `pim_songs_versions` AS select `v`.`id` AS `id`,`v`.`title` AS `title`,`v`.`duration` AS `duration`,`v`.`final` AS `final`,`v`.`archived` AS `archived`,`v`.`_seq` AS `_seq`,`v`.`_op` AS `_op`,`v`.`_valid_from` AS `_valid_from`,`v`.`_run` AS `_run`,`v`.`_hash` AS `_hash`,`v`.`_valid_to` AS `_valid_to` from (select `h`.`id` AS `id`,`h`.`title` AS `title`,`h`.`duration` AS `duration`,`h`.`final` AS `final`,`h`.`archived` AS `archived`,`h`.`_seq` AS `_seq`,`h`.`_op` AS `_op`,`h`.`_valid_from` AS `_valid_from`,`h`.`_run` AS `_run`,`h`.`_hash` AS `_hash`,lead(`h`.`_valid_from`,1) over ( partition by `h`.`id` order by `h`.`_valid_from`,`h`.`_seq`) AS `_valid_to` from `pim_songs_history` `h`) `v` where `v`.`_op` <> 'delete' and (`v`.`_valid_to` is null or `v`.`_valid_to` <> `v`.`_valid_from`) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `rents_versions`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_nopad_bin */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013  SQL SECURITY DEFINER */
/*!50001 VIEW `rents_versions` AS select `v`.`id` AS `id`,`v`.`rent` AS `rent`,`v`.`_seq` AS `_seq`,`v`.`_op` AS `_op`,`v`.`_valid_from` AS `_valid_from`,`v`.`_run` AS `_run`,`v`.`_hash` AS `_hash`,`v`.`_valid_to` AS `_valid_to` from (select `h`.`id` AS `id`,`h`.`rent` AS `rent`,`h`.`_seq` AS `_seq`,`h`.`_op` AS `_op`,`h`.`_valid_from` AS `_valid_from`,`h`.`_run` AS `_run`,`h`.`_hash` AS `_hash`,lead(`h`.`_valid_from`,1) over ( partition by `h`.`id` order by `h`.`_valid_from`,`h`.`_seq`) AS `_valid_to` from `rents_history` `h`) `v` where `v`.`_op` <> 'delete' and (`v`.`_valid_to` is null or `v`.`_valid_to` <> `v`.`_valid_from`) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `sample_versions`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_nopad_bin */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013  SQL SECURITY DEFINER */
/*!50001 VIEW `sample_versions` AS select `v`.`uuid` AS `uuid`,`v`.`ul` AS `ul`,`v`.`name` AS `name`,`v`.`message_time` AS `message_time`,`v`.`message_parent_type` AS `message_parent_type`,`v`.`message_parent_id` AS `message_parent_id`,`v`.`message_position` AS `message_position`,`v`.`_given` AS `_given`,`v`.`_seq` AS `_seq`,`v`.`_op` AS `_op`,`v`.`_valid_from` AS `_valid_from`,`v`.`_run` AS `_run`,`v`.`_hash` AS `_hash`,`v`.`_valid_to` AS `_valid_to` from (select `h`.`uuid` AS `uuid`,`h`.`ul` AS `ul`,`h`.`name` AS `name`,`h`.`message_time` AS `message_time`,`h`.`message_parent_type` AS `message_parent_type`,`h`.`message_parent_id` AS `message_parent_id`,`h`.`message_position` AS `message_position`,`h`.`_given` AS `_given`,`h`.`_seq` AS `_seq`,`h`.`_op` AS `_op`,`h`.`_valid_from` AS `_valid_from`,`h`.`_run` AS `_run`,`h`.`_hash` AS `_hash`,lead(`h`.`_valid_from`,1) over ( partition by `h`.`uuid`,sha2(`h`.`uuid`,256) order by `h`.`_valid_from`,`h`.`_seq`) AS `_valid_to` from `sample_history` `h`) `v` where `v`.`_op` <> 'delete' and (`v`.`_valid_to` is null or `v`.`_valid_to` <> `v`.`_valid_from`) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `stock_staff_versions`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_nopad_bin */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013  SQL SECURITY DEFINER */
/*!50001 VIEW `stock_staff_versions` AS select `v`.`site` AS `site`,`v`.`sku` AS `sku`,`v`.`note` AS `note`,`v`.`edited_by` AS `edited_by`,`v`.`_seq` AS `_seq`,`v`.`_op` AS `_op`,`v`.`_valid_from` AS `_valid_from`,`v`.`_run` AS `_run`,`v`.`_hash` AS `_hash`,`v`.`_valid_to` AS `_valid_to` from (select `h`.`site` AS `site`,`h`.`sku` AS `sku`,`h`.`note` AS `note`,`h`.`edited_by` AS `edited_by`,`h`.`_seq` AS `_seq`,`h`.`_op` AS `_op`,`h`.`_valid_from` AS `_valid_from`,`h`.`_run` AS `_run`,`h`.`_hash` AS `_hash`,lead(`h`.`_valid_from`,1) over ( partition by `h`.`site`,`h`.`sku`,sha2(`h`.`site`,256) order by `h`.`_valid_from`,`h`.`_seq`) AS `_valid_to` from `stock_staff_history` `h`) `v` where `v`.`_op` <> 'delete' and (`v`.`_valid_to` is null or `v`.`_valid_to` <> `v`.`_valid_from`) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `stock_versions`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_nopad_bin */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013  SQL SECURITY DEFINER */
/*!50001 VIEW `stock_versions` AS select `v`.`site` AS `site`,`v`.`sku` AS `sku`,`v`.`qty` AS `qty`,`v`.`bin` AS `bin`,`v`.`_seq` AS `_seq`,`v`.`_op` AS `_op`,`v`.`_valid_from` AS `_valid_from`,`v`.`_run` AS `_run`,`v`.`_hash` AS `_hash`,`v`.`_valid_to` AS `_valid_to` from (select `h`.`site` AS `site`,`h`.`sku` AS `sku`,`h`.`qty` AS `qty`,`h`.`bin` AS `bin`,`h`.`_seq` AS `_seq`,`h`.`_op` AS `_op`,`h`.`_valid_from` AS `_valid_from`,`h`.`_run` AS `_run`,`h`.`_hash` AS `_hash`,lead(`h`.`_valid_from`,1) over ( partition by `h`.`site`,`h`.`sku`,sha2(`h`.`site`,256) order by `h`.`_valid_from`,`h`.`_seq`) AS `_valid_to` from `historic_stock` `h`) `v` where `v`.`_op` <> 'delete' and (`v`.`_valid_to` is null or `v`.`_valid_to` <> `v`.`_valid_from`) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `tube_versions`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_nopad_bin */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013  SQL SECURITY DEFINER */
/*!50001 VIEW `tube_versions` AS select `v`.`uuid` AS `uuid`,`v`.`wells` AS `wells`,`v`.`message_time` AS `message_time`,`v`.`_given` AS `_given`,`v`.`_seq` AS `_seq`,`v`.`_op` AS `_op`,`v`.`_valid_from` AS `_valid_from`,`v`.`_run` AS `_run`,`v`.`_hash` AS `_hash`,`v`.`_valid_to` AS `_valid_to` from (select `h`.`uuid` AS `uuid`,`h`.`wells` AS `wells`,`h`.`message_time` AS `message_time`,`h`.`_given` AS `_given`,`h`.`_seq` AS `_seq`,`h`.`_op` AS `_op`,`h`.`_valid_from` AS `_valid_from`,`h`.`_run` AS `_run`,`h`.`_hash` AS `_hash`,lead(`h`.`_valid_from`,1) over ( partition by `h`.`uuid`,sha2(`h`.`uuid`,256) order by `h`.`_valid_from`,`h`.`_seq`) AS `_valid_to` from `tube_history` `h`) `v` where `v`.`_op` <> 'delete' and (`v`.`_valid_to` is null or `v`.`_valid_to` <> `v`.`_valid_from`) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `types_versions`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_nopad_bin */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013  SQL SECURITY DEFINER */
/*!50001 VIEW `types_versions` AS select `v`.`id` AS `id`,`v`.`flag` AS `flag`,`v`.`count` AS `count`,`v`.`price` AS `price`,`v`.`ratio` AS `ratio`,`v`.`day` AS `day`,`v`.`moment` AS `moment`,`v`.`instant` AS `instant`,`v`.`note` AS `note`,`v`.`doc` AS `doc`,`v`.`raw` AS `raw`,`v`.`unused` AS `unused`,`v`.`code` AS `code`,`v`.`_seq` AS `_seq`,`v`.`_op` AS `_op`,`v`.`_valid_from` AS `_valid_from`,`v`.`_run` AS `_run`,`v`.`_hash` AS `_hash`,`v`.`_valid_to` AS `_valid_to` from (select `h`.`id` AS `id`,`h`.`flag` AS `flag`,`h`.`count` AS `count`,`h`.`price` AS `price`,`h`.`ratio` AS `ratio`,`h`.`day` AS `day`,`h`.`moment` AS `moment`,`h`.`instant` AS `instant`,`h`.`note` AS `note`,`h`.`doc` AS `doc`,`h`.`raw` AS `raw`,`h`.`unused` AS `unused`,`h`.`code` AS `code`,`h`.`_seq` AS `_seq`,`h`.`_op` AS `_op`,`h`.`_valid_from` AS `_valid_from`,`h`.`_run` AS `_run`,`h`.`_hash` AS `_hash`,lead(`h`.`_valid_from`,1) over ( partition by `h`.`id` order by `h`.`_valid_from`,`h`.`_seq`) AS `_valid_to` from `types_history` `h`) `v` where `v`.`_op` <> 'delete' and (`v`.`_valid_to` is null or `v`.`_valid_to` <> `v`.`_valid_from`) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;

