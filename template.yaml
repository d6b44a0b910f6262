AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: askback, an MCP server that lets AI agents ask a person.

Parameters:
  # Lower-case ASCII only: SES matches a verified address letter for letter, and a function that
  # is given an address that it cannot read does not start.
  OwnerEmail:
    Type: String
    Description: The address that may always sign in, and that receives the alarms.
    AllowedPattern: '[a-z0-9_%+''=-]+(\.[a-z0-9_%+''=-]+)*@([a-z0-9]+(-+[a-z0-9]+)*\.)+[a-z][a-z0-9-]*[a-z0-9]'
    ConstraintDescription: must be one email address, in lower-case ASCII
  SenderEmail:
    Type: String
    Description: The address that mail comes from. Leave it empty to use OwnerEmail.
    Default: ""
    AllowedPattern: '([a-z0-9_%+''=-]+(\.[a-z0-9_%+''=-]+)*@([a-z0-9]+(-+[a-z0-9]+)*\.)+[a-z][a-z0-9-]*[a-z0-9])?'
    ConstraintDescription: must be empty, or one email address in lower-case ASCII
  CreateSenderIdentity:
    Type: String
    Description: Set to false if SES already knows the sender or its domain in this region.
    Default: "true"
    AllowedValues: ["true", "false"]
  AllowedEmails:
    Type: String
    Description: Other addresses and @domains that may sign in, separated by commas.
    Default: ""
    AllowedPattern: '(([a-z0-9_%+''=-]+(\.[a-z0-9_%+''=-]+)*)?@([a-z0-9]+(-+[a-z0-9]+)*\.)+[a-z][a-z0-9-]*[a-z0-9]( *, *(?! *$)|$))*'
    ConstraintDescription: >-
      must be addresses and @domains in lower-case ASCII, separated by commas, with none at the end.
      SAM cuts a value at its first space, so write the list with no spaces
    MaxLength: 3000 # A function's whole environment must fit in 4 KB.
  GuestQuestions:
    Type: Number
    Description: Above 0, anyone may sign in, and may be asked that many questions in all.
    Default: 0
    MinValue: 0
    MaxValue: 1000000
  DailyQuestions:
    Type: Number
    Description: Questions that one account may be asked in a day.
    Default: 500
    MinValue: 1
    MaxValue: 1000000
  MaxHolds:
    Type: Number
    Description: Calls that may wait for an answer at once, or 0 for no limit. Keep it below the Lambda concurrency quota.
    Default: 5
    MinValue: 0
    MaxValue: 100
  RetentionDays:
    Type: Number
    Description: Days for which a closed question, or a report, is kept.
    Default: 90
    MinValue: 7 # An idempotency key returns its question for seven days.
    MaxValue: 3650
  EnableSms:
    Type: String
    Description: Set to true to let people verify a phone and be asked by SMS. Each text is billed.
    Default: "false"
    AllowedValues: ["true", "false"]
  SmsOriginationNumber:
    Type: String
    Description: The number that texts come from, which must receive replies. Leave it empty to text links alone.
    Default: ""
    AllowedPattern: '(\+[1-9][0-9]{7,14})?'
    ConstraintDescription: must be empty, or a number in E.164 form such as +12025550100
  DailySms:
    Type: Number
    Description: Texts that one account may be sent in a day.
    Default: 50
    MinValue: 1
    MaxValue: 1000000
  TelegramBotToken:
    Type: String
    Description: The token of a Telegram bot that only this stack uses. Leave it empty for no Telegram.
    Default: ""
    NoEcho: true
    AllowedPattern: "([0-9]+:[A-Za-z0-9_-]+)?"
    ConstraintDescription: must be empty, or the token from @BotFather
    MaxLength: 100
  SlackBotToken:
    Type: String
    Description: The Bot User OAuth Token of a Slack app that only this stack uses. Leave it empty for no Slack.
    Default: ""
    NoEcho: true
    AllowedPattern: "(xoxb-[A-Za-z0-9-]+)?"
    ConstraintDescription: must be empty, or a token that starts with xoxb-
    MaxLength: 120
  SlackSigningSecret:
    Type: String
    Description: The Signing Secret of that app. Slack is on once both are set.
    Default: ""
    NoEcho: true
    AllowedPattern: "[A-Za-z0-9_-]*"
    ConstraintDescription: must be empty, or the Signing Secret from the app's Basic Information
    MaxLength: 64
  DailyFeedback:
    Type: Number
    Description: Reports that one project may be sent in a day.
    Default: 5000
    MinValue: 1
    MaxValue: 1000000
  # A function that cannot parse it does not start, and no pattern can check Punycode.
  FeedbackWebhookUrl:
    Type: String
    Description: A webhook that gets every report of the owner's first project. Leave it empty for none.
    Default: ""
    NoEcho: true
    AllowedPattern: "(https://(?![^/]{260})\
      (((?!xn--)[a-z0-9]+(-+[a-z0-9]+)*\\.)+(?!xn--)[a-z][a-z0-9-]*[a-z0-9]\
      |((25[0-5]|(2[0-4]|1[0-9]|[1-9])?[0-9])\\.){3}(25[0-5]|(2[0-4]|1[0-9]|[1-9])?[0-9]))\
      (:([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5]))?\
      (/[A-Za-z0-9._~%!$&()*+,;=:@/?-]*)?)?"
    ConstraintDescription: must be empty, or an https URL in ASCII with a lower-case host, and no user, fragment or Punycode
    MaxLength: 1000 # It shares those 4 KB with AllowedEmails.
  SecretVersion:
    Type: String
    Description: To replace the stack's secret, the id of its new version. Otherwise leave it as it is.
    Default: ""
    AllowedPattern: "([A-Za-z0-9-]{32,64})?"
    ConstraintDescription: must be empty, or a VersionId from Secrets Manager
  PermissionsBoundary:
    Type: String
    Description: A policy that caps each function's role, such as the one from infra/deploy-role.yaml.
    Default: ""
    AllowedPattern: "(arn:[a-z-]+:iam::([0-9]{12}|aws):policy/.+)?"
    ConstraintDescription: must be empty, or the ARN of an IAM policy
  # A deploy role from an earlier release may not create a configuration set.
  TrackBounces:
    Type: String
    Description: Whether SES reports bounces. With auto, it does unless there is a PermissionsBoundary.
    Default: auto
    AllowedValues: [auto, "true", "false"]
  DomainName:
    Type: String
    Description: The name for the pages, such as ask.example.com. Agents use mcp. before it. Leave it empty for none.
    Default: ""
    AllowedPattern: '(([a-z0-9]+(-+[a-z0-9]+)*\.)+[a-z][a-z0-9-]*[a-z0-9])?'
    ConstraintDescription: must be empty, or a host name in lower-case ASCII, with no https:// and no dot at its end
    MaxLength: 100
  CertificateArn:
    Type: String
    Description: With DomainName, a certificate in us-east-1 that covers both names.
    Default: ""
    AllowedPattern: "(arn:aws:acm:us-east-1:[0-9]{12}:certificate/[0-9a-f-]+)?"
    ConstraintDescription: must be empty, or the ARN of a certificate in us-east-1, the only region that CloudFront takes one from
  HostedZoneId:
    Type: String
    Description: With DomainName, the Route 53 zone to make its records in. Leave it empty to make them yourself.
    Default: ""
    AllowedPattern: "(Z[A-Z0-9]{1,31})?"
    ConstraintDescription: must be empty, or a hosted zone's id, which starts with Z

Rules:
  DomainWithACertificate:
    RuleCondition: !Not [!Equals [!Ref DomainName, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref CertificateArn, ""]]
        AssertDescription: DomainName needs a CertificateArn
  NothingWithoutADomain:
    RuleCondition: !Equals [!Ref DomainName, ""]
    Assertions:
      - Assert: !And [!Equals [!Ref CertificateArn, ""], !Equals [!Ref HostedZoneId, ""]]
        AssertDescription: CertificateArn and HostedZoneId need a DomainName

Conditions:
  HasDomain: !Not [!Equals [!Ref DomainName, ""]]
  TracksBounces: !Or
    - !Equals [!Ref TrackBounces, "true"]
    - !And [!Equals [!Ref TrackBounces, auto], !Equals [!Ref PermissionsBoundary, ""]]
  OwnerSends: !Equals [!Ref SenderEmail, ""]
  CreatesSenderIdentity: !Equals [!Ref CreateSenderIdentity, "true"]
  HasSlack: !And [!Not [!Equals [!Ref SlackBotToken, ""]], !Not [!Equals [!Ref SlackSigningSecret, ""]]]
  HasFirstSecret: !Equals [!Ref SecretVersion, ""]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [x86_64]
    MemorySize: 256
    LoggingConfig:
      LogGroup: !Ref LogGroup
    Environment:
      Variables:
        ASKBACK_TABLE: !Ref Table
        ASKBACK_OWNER_EMAIL: !Ref OwnerEmail
        ASKBACK_APPS: !If [HasSlack, slack, !Ref AWS::NoValue]

Resources:
  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - { AttributeName: pk, AttributeType: S }
        - { AttributeName: sk, AttributeType: S }
        - { AttributeName: due_pk, AttributeType: S }
        - { AttributeName: due_at, AttributeType: "N" }
        - { AttributeName: owner_pk, AttributeType: S }
        - { AttributeName: source_pk, AttributeType: S }
        - { AttributeName: open_pk, AttributeType: S }
        - { AttributeName: list_sk, AttributeType: S }
      KeySchema: [{ AttributeName: pk, KeyType: HASH }, { AttributeName: sk, KeyType: RANGE }]
      GlobalSecondaryIndexes:
        - IndexName: due
          KeySchema: [{ AttributeName: due_pk, KeyType: HASH }, { AttributeName: due_at, KeyType: RANGE }]
          Projection: { ProjectionType: KEYS_ONLY }
        - IndexName: by_owner
          KeySchema: [{ AttributeName: owner_pk, KeyType: HASH }, { AttributeName: list_sk, KeyType: RANGE }]
          Projection: { ProjectionType: ALL }
        - IndexName: by_source
          KeySchema: [{ AttributeName: source_pk, KeyType: HASH }, { AttributeName: list_sk, KeyType: RANGE }]
          Projection: { ProjectionType: ALL }
        - IndexName: open
          KeySchema: [{ AttributeName: open_pk, KeyType: HASH }, { AttributeName: list_sk, KeyType: RANGE }]
          Projection: { ProjectionType: ALL }
      StreamSpecification: { StreamViewType: NEW_AND_OLD_IMAGES }
      TimeToLiveSpecification: { AttributeName: ttl, Enabled: true }
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true }

  # A reference to it is read again only when its text or its function changes. Naming the version
  # makes one deploy give a new value to all of its holders.
  Secret:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: Signs answer links and sign-in codes. Replace it through the SecretVersion parameter.
      GenerateSecretString: { PasswordLength: 64, ExcludePunctuation: true }

  # Kept when the sender changes: in the SES sandbox, the owner needs it to receive mail.
  SenderIdentity:
    Type: AWS::SES::EmailIdentity
    Condition: CreatesSenderIdentity
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      EmailIdentity: !If [OwnerSends, !Ref OwnerEmail, !Ref SenderEmail]

  # SES tells of a bounce only after it has accepted the mail, and only through these.
  MailSet:
    Type: AWS::SES::ConfigurationSet
    Condition: TracksBounces

  MailSetBounces:
    Type: AWS::SES::ConfigurationSetEventDestination
    Condition: TracksBounces
    DependsOn: BounceTopicPolicy # SES tries the topic at once.
    Properties:
      ConfigurationSetName: !Ref MailSet
      EventDestination:
        Enabled: true
        MatchingEventTypes: [bounce, complaint, reject]
        SnsDestination: { TopicARN: !Ref BounceTopic }

  BounceTopic:
    Type: AWS::SNS::Topic

  BounceTopicPolicy:
    Type: AWS::SNS::TopicPolicy
    Properties:
      Topics: [!Ref BounceTopic]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: ses.amazonaws.com }
            Action: sns:Publish
            Resource: !Ref BounceTopic
            Condition:
              StringEquals:
                aws:SourceAccount: !Ref AWS::AccountId

  # One group for all four functions, so that one search follows a question from end to end.
  LogGroup:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30

  # Renaming McpFunction or AnswerFunction changes its URL, which clients and sent mail hold.
  McpFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: { Binary: askback-mcp }
    Properties:
      Description: "The agent's side: MCP tools, the HTTP API, OAuth and the connect page."
      CodeUri: functions/mcp
      Role: !GetAtt Roles.Outputs.McpRoleArn
      Timeout: 58 # A call waits for up to 45 s.
      FunctionUrlConfig: { AuthType: NONE }
      Environment:
        Variables:
          ASKBACK_ALLOWED_EMAILS: !Ref AllowedEmails
          ASKBACK_GUEST_QUESTIONS: !Ref GuestQuestions
          ASKBACK_DAILY_QUESTIONS: !Ref DailyQuestions
          ASKBACK_DAILY_FEEDBACK: !Ref DailyFeedback
          ASKBACK_MAX_HOLDS: !Ref MaxHolds
          ASKBACK_RETENTION_DAYS: !Ref RetentionDays
          ASKBACK_WEB_URL: !If [HasDomain, !GetAtt WebDomain.Outputs.Url, !GetAtt AnswerFunctionUrl.FunctionUrl]
          ASKBACK_DOMAIN: !If [HasDomain, !Sub "mcp.${DomainName}", !Ref AWS::NoValue]
          ASKBACK_ORIGIN_SECRET: !If [HasDomain, !Sub "{{resolve:secretsmanager:${OriginSecret}}}", !Ref AWS::NoValue]

  AnswerFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: { Binary: askback-answer }
    Properties:
      Description: "The person's side: the answer page, sign-in, consent, the inbox, feedback, settings and replies."
      CodeUri: functions/answer
      Role: !GetAtt Roles.Outputs.AnswerRoleArn
      Timeout: 25
      FunctionUrlConfig: { AuthType: NONE }
      Environment:
        Variables:
          ASKBACK_SECRET: !If
            - HasFirstSecret
            - !Sub "{{resolve:secretsmanager:${Secret}}}"
            - !Sub "{{resolve:secretsmanager:${Secret}:SecretString:::${SecretVersion}}}"
          ASKBACK_SENDER_EMAIL: !If [OwnerSends, !Ref OwnerEmail, !Ref SenderEmail]
          ASKBACK_MAIL_SET: !If [TracksBounces, !Ref MailSet, ""]
          ASKBACK_ALLOWED_EMAILS: !Ref AllowedEmails
          ASKBACK_GUEST_QUESTIONS: !Ref GuestQuestions
          ASKBACK_DAILY_QUESTIONS: !Ref DailyQuestions
          ASKBACK_RETENTION_DAYS: !Ref RetentionDays
          ASKBACK_ENABLE_SMS: !Ref EnableSms
          ASKBACK_SMS_ORIGINATION_NUMBER: !Ref SmsOriginationNumber
          ASKBACK_DAILY_SMS: !Ref DailySms
          ASKBACK_TELEGRAM_TOKEN: !Ref TelegramBotToken
          ASKBACK_SLACK_TOKEN: !If [HasSlack, !Ref SlackBotToken, !Ref AWS::NoValue]
          ASKBACK_SLACK_SIGNING_SECRET: !If [HasSlack, !Ref SlackSigningSecret, !Ref AWS::NoValue]
          ASKBACK_DAILY_FEEDBACK: !Ref DailyFeedback
          ASKBACK_FEEDBACK_WEBHOOK_URL: !Ref FeedbackWebhookUrl
          ASKBACK_DOMAIN: !If [HasDomain, !Ref DomainName, !Ref AWS::NoValue]
          ASKBACK_ORIGIN_SECRET: !If [HasDomain, !Sub "{{resolve:secretsmanager:${OriginSecret}}}", !Ref AWS::NoValue]
      Events:
        # Asynchronous: Lambda tries a reply twice more after an error.
        SmsReplies:
          Type: SNS
          Properties:
            Topic: !Ref SmsReplyTopic

  # Made even with SMS off, so that a number's two-way setting never names a topic that is gone.
  SmsReplyTopic:
    Type: AWS::SNS::Topic

  # A message here is believed about which phone it came from.
  SmsReplyTopicPolicy:
    Type: AWS::SNS::TopicPolicy
    Properties:
      Topics: [!Ref SmsReplyTopic]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: sms-voice.amazonaws.com }
            Action: sns:Publish
            Resource: !Ref SmsReplyTopic
            Condition:
              StringEquals:
                aws:SourceAccount: !Ref AWS::AccountId

  NotifierFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: { Binary: askback-notifier }
    Properties:
      Description: Sends deliveries, records bounces and shows outcomes in chats.
      CodeUri: functions/notifier
      Role: !GetAtt Roles.Outputs.NotifierRoleArn
      Timeout: 50 # Longer than a send (25 s), shorter than its lease (60 s).
      Environment:
        Variables:
          ASKBACK_SECRET: !If
            - HasFirstSecret
            - !Sub "{{resolve:secretsmanager:${Secret}}}"
            - !Sub "{{resolve:secretsmanager:${Secret}:SecretString:::${SecretVersion}}}"
          ASKBACK_ALLOWED_EMAILS: !Ref AllowedEmails
          ASKBACK_GUEST_QUESTIONS: !Ref GuestQuestions
          ASKBACK_SENDER_EMAIL: !If [OwnerSends, !Ref OwnerEmail, !Ref SenderEmail]
          ASKBACK_MAIL_SET: !If [TracksBounces, !Ref MailSet, ""]
          ASKBACK_WEB_URL: !If [HasDomain, !GetAtt WebDomain.Outputs.Url, !GetAtt AnswerFunctionUrl.FunctionUrl]
          ASKBACK_ENABLE_SMS: !Ref EnableSms
          ASKBACK_SMS_ORIGINATION_NUMBER: !Ref SmsOriginationNumber
          ASKBACK_DAILY_SMS: !Ref DailySms
          ASKBACK_TELEGRAM_TOKEN: !Ref TelegramBotToken
          ASKBACK_SLACK_TOKEN: !If [HasSlack, !Ref SlackBotToken, !Ref AWS::NoValue]
          ASKBACK_SLACK_SIGNING_SECRET: !If [HasSlack, !Ref SlackSigningSecret, !Ref AWS::NoValue]
      Events:
        Bounces:
          Type: SNS
          Properties:
            Topic: !Ref BounceTopic
        ReadyDeliveries:
          Type: DynamoDB
          Properties:
            Stream: !GetAtt Table.StreamArn
            StartingPosition: TRIM_HORIZON
            BatchSize: 10
            FilterCriteria:
              Filters:
                - Pattern: '{"dynamodb":{"NewImage":{"kind":{"S":["delivery","follow_up"]},"state":{"S":["ready"]}}}}'
                - Pattern: '{"dynamodb":{"OldImage":{"status":{"S":["pending"]}},"NewImage":{"kind":{"S":["question"]},"status":{"S":["answered","expired","cancelled"]}}}}'
            # Give up early: a failing record blocks its shard, and the sweeper recovers it anyway.
            FunctionResponseTypes: [ReportBatchItemFailures]
            BisectBatchOnFunctionError: true
            MaximumRetryAttempts: 2
            MaximumRecordAgeInSeconds: 900
            DestinationConfig:
              OnFailure:
                Destination: !GetAtt StreamFailureQueue.Arn

  # Apart, so that a slow webhook never holds up a question, and to another function, since Lambda
  # refuses a second mapping from one stream to the same one. A shard bears no third reader.
  ReportsAndPosts:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref SweeperFunction
      EventSourceArn: !GetAtt Table.StreamArn
      StartingPosition: TRIM_HORIZON
      BatchSize: 50 # Posts go at once. A webhook that hangs costs 5 s, and is then left to the sweep.
      FilterCriteria:
        Filters:
          - Pattern: '{"dynamodb":{"NewImage":{"kind":{"S":["report","post"]},"state":{"S":["ready"]}}}}'
      FunctionResponseTypes: [ReportBatchItemFailures]
      BisectBatchOnFunctionError: true
      MaximumRetryAttempts: 2
      MaximumRecordAgeInSeconds: 900
      DestinationConfig:
        OnFailure:
          Destination: !GetAtt StreamFailureQueue.Arn

  StreamFailureQueue:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600 # 14 days
      SqsManagedSseEnabled: true

  SweeperFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: { Binary: askback-sweeper }
    Properties:
      Description: Expires questions, readies what is due, erases what was deleted, counts reports and posts to webhooks.
      CodeUri: functions/sweeper
      Role: !GetAtt Roles.Outputs.SweeperRoleArn
      Timeout: 55 # A sweep stops itself after 40 s.
      # The next minute's sweep is the retry.
      EventInvokeConfig: { MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60 }
      Environment:
        Variables:
          ASKBACK_SECRET: !If
            - HasFirstSecret
            - !Sub "{{resolve:secretsmanager:${Secret}}}"
            - !Sub "{{resolve:secretsmanager:${Secret}:SecretString:::${SecretVersion}}}"
          ASKBACK_ALLOWED_EMAILS: !Ref AllowedEmails
          ASKBACK_GUEST_QUESTIONS: !Ref GuestQuestions
          ASKBACK_RETENTION_DAYS: !Ref RetentionDays
          ASKBACK_FEEDBACK_WEBHOOK_URL: !Ref FeedbackWebhookUrl
          ASKBACK_MCP_URL: !If [HasDomain, !GetAtt McpDomain.Outputs.Url, !GetAtt McpFunctionUrl.FunctionUrl]
          ASKBACK_WEB_URL: !If [HasDomain, !GetAtt WebDomain.Outputs.Url, !GetAtt AnswerFunctionUrl.FunctionUrl]
      Events:
        EveryMinute:
          Type: Schedule
          Properties:
            Schedule: rate(1 minute)

  # Apart from the stack's secret, which `mcp` must not hold.
  OriginSecret:
    Type: AWS::SecretsManager::Secret
    Condition: HasDomain
    Properties:
      Description: Shows the functions that a request came through the domain.
      GenerateSecretString: { PasswordLength: 32, ExcludePunctuation: true }

  # The functions take their links from its Url, so none names the domain while CloudFront is still
  # deploying it, or after it has refused the certificate.
  WebDomain:
    Type: AWS::CloudFormation::Stack
    Condition: HasDomain
    Properties:
      TemplateURL: infra/domain.yaml
      Parameters:
        Name: !Ref DomainName
        FunctionUrl: !GetAtt AnswerFunctionUrl.FunctionUrl
        OriginSecretArn: !Ref OriginSecret
        CertificateArn: !Ref CertificateArn
        HostedZoneId: !Ref HostedZoneId

  McpDomain:
    Type: AWS::CloudFormation::Stack
    Condition: HasDomain
    Properties:
      TemplateURL: infra/domain.yaml
      Parameters:
        Name: !Sub mcp.${DomainName}
        FunctionUrl: !GetAtt McpFunctionUrl.FunctionUrl
        OriginSecretArn: !Ref OriginSecret
        CertificateArn: !Ref CertificateArn
        HostedZoneId: !Ref HostedZoneId

  Roles:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: infra/roles.yaml
      Parameters:
        TableArn: !GetAtt Table.Arn
        StreamArn: !GetAtt Table.StreamArn
        StreamFailureQueueArn: !GetAtt StreamFailureQueue.Arn
        LogGroupArn: !GetAtt LogGroup.Arn
        SenderEmail: !If [OwnerSends, !Ref OwnerEmail, !Ref SenderEmail]
        EnableSms: !Ref EnableSms
        PermissionsBoundary: !Ref PermissionsBoundary

  Alarms:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: infra/alarms.yaml
      Parameters:
        Namespace: !Sub askback/${AWS::StackName}
        OwnerEmail: !Ref OwnerEmail
        LogGroupName: !Ref LogGroup
        StreamFailureQueueName: !GetAtt StreamFailureQueue.QueueName
        McpFunctionName: !Ref McpFunction
        AnswerFunctionName: !Ref AnswerFunction
        NotifierFunctionName: !Ref NotifierFunction
        SweeperFunctionName: !Ref SweeperFunction

Outputs:
  McpUrl:
    Description: The URL to give an MCP client.
    Value: !If [HasDomain, !Sub "https://mcp.${DomainName}/mcp", !Sub "${McpFunctionUrl.FunctionUrl}mcp"]
  WebUrl:
    Description: The inbox and settings, and the origin of answer links.
    Value: !If [HasDomain, !GetAtt WebDomain.Outputs.Url, !GetAtt AnswerFunctionUrl.FunctionUrl]
  DnsRecords:
    Condition: HasDomain
    Description: Without a HostedZoneId, make these yourself. New links do not work until you have.
    Value: !Sub ${DomainName} CNAME ${WebDomain.Outputs.Target}, mcp.${DomainName} CNAME ${McpDomain.Outputs.Target}
  McpFunctionUrl:
    Condition: HasDomain
    Description: The address from before the domain, which goes on working.
    Value: !Sub ${McpFunctionUrl.FunctionUrl}mcp
  WebFunctionUrl:
    Condition: HasDomain
    Description: The same for the pages. Passkeys that were made there work only there.
    Value: !GetAtt AnswerFunctionUrl.FunctionUrl
  TableName:
    Description: The table, for `askback admin`.
    Value: !Ref Table
  SmsReplyTopicArn:
    Description: Where two-way messaging must send the replies to SmsOriginationNumber.
    Value: !Ref SmsReplyTopic
  LogGroupName:
    Description: The logs of all four functions.
    Value: !Ref LogGroup
  SlackFunction:
    Condition: HasSlack
    Description: The function whose Slack settings `askback doctor` checks.
    Value: !Ref NotifierFunction
