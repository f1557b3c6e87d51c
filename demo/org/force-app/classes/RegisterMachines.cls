/**
 * Registers the machines on an attached delivery list, which has a column named "Serial Number".
 * Serial numbers that are already registered are left alone, so the same list can be sent twice.
 */
public with sharing class RegisterMachines {
  private static final String SERIAL_COLUMN = 'Serial Number';

  /** The action's inputs, which become the tool's arguments. */
  public class Request {
    @InvocableVariable(label='Account' description='The id of the account that received the machines.' required=true)
    public Id accountId;

    @InvocableVariable(label='File' description='The attachment, as JSON.' required=true)
    public String fileData;
  }

  /** The return contract that Reins reads. */
  public class Result {
    @InvocableVariable(label='Success' description='Whether the list could be read.')
    public Boolean success;

    @InvocableVariable(label='Message' description='What happened, in one sentence.')
    public String message;

    @InvocableVariable(label='Data' description='JSON with the serial numbers that were registered.')
    public String data;
  }

  /** The parts of fileData that matter here. */
  public class FileContent {
    public List<FileTable> tables;
  }

  /** A CSV file, or one sheet of a workbook. */
  public class FileTable {
    public List<String> headers;
    public List<FileRow> rows;
  }

  /** Its cells are in the order of the table's headers. */
  public class FileRow {
    public List<String> cells;
  }

  /**
   * Saves the new machines of all the lists together.
   * @param requests One for each delivery list.
   * @return One result for each request, in the same order.
   */
  @InvocableMethod(label='Register Machines' description='Registers the machines on an attached delivery list.')
  public static List<Result> register(List<Request> requests) {
    List<Set<String>> lists = new List<Set<String>>();
    Set<String> wanted = new Set<String>();
    for (Request request : requests) {
      Set<String> serials = serialsIn(request.fileData);
      lists.add(serials);
      wanted.addAll(serials);
    }
    Set<String> known = new Set<String>();
    for (Machine__c machine : [SELECT Serial_Number__c FROM Machine__c WHERE Serial_Number__c IN :wanted WITH USER_MODE]) {
      known.add(machine.Serial_Number__c.toUpperCase());
    }

    List<Machine__c> machines = new List<Machine__c>();
    List<Result> results = new List<Result>();
    for (Integer i = 0; i < requests.size(); i++) {
      Set<String> added = lists[i].clone();
      added.removeAll(known);
      known.addAll(added);
      for (String serial : added) {
        machines.add(new Machine__c(Account__c = requests[i].accountId, Serial_Number__c = serial));
      }
      results.add(resultOf(lists[i], added));
    }
    insert as user machines;
    return results;
  }

  private static Set<String> serialsIn(String fileData) {
    FileContent content = (FileContent) JSON.deserialize(fileData, FileContent.class);
    Set<String> serials = new Set<String>();
    for (FileTable table : content.tables) {
      Integer column = serialColumnOf(table);
      for (FileRow row : table.rows) {
        if (column != null && column < row.cells.size() && String.isNotBlank(row.cells[column])) {
          serials.add(row.cells[column].trim().toUpperCase());
        }
      }
    }
    return serials;
  }

  private static Integer serialColumnOf(FileTable table) {
    for (Integer i = 0; i < table.headers.size(); i++) {
      if (table.headers[i].trim().equalsIgnoreCase(SERIAL_COLUMN)) {
        return i;
      }
    }
    return null;
  }

  private static Result resultOf(Set<String> listed, Set<String> added) {
    Result result = new Result();
    result.success = !listed.isEmpty();
    if (result.success) {
      result.message = 'Registered ' + added.size() + ' of ' + listed.size() + ' machines.';
      result.data = JSON.serialize(new Map<String, Object>{ 'registered' => new List<String>(added) });
    } else {
      result.message = 'The file has no values in a column named ' + SERIAL_COLUMN + '.';
    }
    return result;
  }
}
